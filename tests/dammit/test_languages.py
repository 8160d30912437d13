"""Sentences and pages in legacy encodings, labelled rightly, wrongly and not at all."""

import pytest

from tureen import BeautifulSoup, UnicodeDammit

TEXTS = {
    "French": (["cp1252"], [
        "La soupe à l’oignon mijote près de la fenêtre, et ça sent déjà très bon.",
        "Ma sœur préfère le potage glacé qu’on sert l’été au marché.",
        "Où êtes-vous allés dîner après la fête de Noël ?"]),
    "German": (["cp1252"], [
        "Die heiße Kürbissuppe schmeckt am schönsten, wenn es draußen kälter wird.",
        "Für vier Gäste genügt ein großer Topf mit Möhren und Kräutern.",
        "„Übrig bleibt nie etwas“, erzählt die Köchin fröhlich."]),
    "Spanish": (["cp1252"], [
        "¿Quién añadió más azúcar a la sopa que preparó el señor esta mañana?",
        "El caldo está frío, así que habrá que calentarlo después.",
        "¡Qué pequeña es la cocina de mi tía en Málaga!"]),
    "Portuguese": (["cp1252"], [
        "A sopa de feijão da minha avó é ótima com pão e limões.",
        "Você já provou o caldo que servem às terças na estação?",
        "As crianças estão à mesa, mas o almoço só sai à uma."]),
    "Polish": (["cp1250", "iso8859-2"], [
        "Gorąca zupa z świeżych warzyw była najlepszą częścią całego obiadu.",
        "Babcia mówi, że żurek trzeba gotować powoli i często mieszać.",
        "Późnym wieczorem goście poprosili o dokładkę i kromkę chleba."]),
    "Czech": (["cp1250", "iso8859-2"], [
        "Babička vaří nejlepší česnekovou polévku, kterou můžeš ve městě ochutnat.",
        "Přidej ještě trochu pepře a nech všechno chvíli probublávat.",
        "Děti se těší, až přijdou domů a sednou si k večeři."]),
    "Hungarian": (["cp1250", "iso8859-2"], [
        "A gőzölgő gulyásleves gyönyörű színű, és egyszerű elkészíteni.",
        "Először a hagymát pirítjuk meg, később jön hozzá a hús.",
        "Hétfőn az egész család együtt ebédel a hűvös kertben."]),
    "Slovene": (["cp1250", "iso8859-2"], [
        "Ob nedeljah babica skuha govejo juho, ki jo vsi najraje pojemo še vročo.",
        "Zvečer jo pogrejemo in dodamo rezance, korenček in peteršilj.",
        "Kdor želi, dobi tudi košček črnega kruha."]),
    "Lithuanian": (["cp1257"], [
        "Šaltibarščiai su karštomis bulvėmis yra geriausias vasaros patiekalas.",
        "Močiutė į juos visada įdeda daug šviežių krapų.",
        "Po pietų visi ilsisi sode prie ežero."]),
    "Icelandic": (["cp1252"], [
        "Kjötsúpan hennar ömmu er það besta sem ég fæ á köldum vetrardegi.",
        "Hún sýður hana lengi með nýjum rófum og kartöflum.",
        "Síðan borðum við öll saman í eldhúsinu."]),
    "Turkish": (["cp1254"], [
        "Sıcak mercimek çorbası soğuk kış akşamlarında insanın içini ısıtır.",
        "Annem yoğurdu yavaşça ekleyip tencereyi sürekli karıştırıyor.",
        "İstanbul'daki küçük lokanta öğlen çok kalabalık oluyor."]),
    "Russian": (["cp1251", "koi8-r", "cp866", "iso8859-5", "mac-cyrillic", "cp855"], [
        "Горячий борщ со сметаной особенно хорош в холодный зимний вечер.",
        "Бабушка всегда варит его долго и на медленном огне.",
        "После обеда гости попросили ещё немного чёрного хлеба."]),
    "Ukrainian": (["cp1251", "koi8-u"], [
        "Гарячий борщ із пампушками їдять усією родиною щонеділі.",
        "Бабуся каже, що найкраща квасоля росте біля її ґанку.",
        "Після обіду гості співають і п'ють чай з вишневим варенням."]),
    "Greek": (["cp1253", "iso8859-7"], [
        "Η ζεστή φασολάδα είναι το καλύτερο φαγητό για τον χειμώνα.",
        "Άλλοι την προτιμούν με ελιές και άλλοι με φρέσκο ψωμί.",
        "Η γιαγιά τη μαγειρεύει κάθε Τετάρτη για όλη την οικογένεια."]),
    "Hebrew": (["cp1255"], [
        "מרק העוף של סבתא הוא הדבר הטוב ביותר ביום חורף קר.",
        "היא מבשלת אותו לאט עם הרבה ירקות טריים מהשוק.",
        "בערב כל המשפחה יושבת יחד סביב השולחן הגדול."]),
    "Arabic": (["cp1256", "iso8859-6"], [
        "حساء العدس الساخن هو أفضل طعام في ليالي الشتاء الباردة.",
        "تطبخه جدتي على نار هادئة مع البصل والكمون والليمون.",
        "في المساء تجلس العائلة كلها حول المائدة الكبيرة."]),
    "Thai": (["cp874"], [
        "ต้มยำกุ้งร้อนๆ เป็นอาหารที่ทุกคนในบ้านชอบมากที่สุด",
        "คุณยายใส่ตะไคร้และใบมะกรูดลงในหม้อก่อนเสมอ",
        "ตอนเย็นเรานั่งกินข้าวด้วยกันที่ริมแม่น้ำ"]),
    "Japanese": (["cp932", "euc_jp", "iso2022_jp"], [
        "寒い冬の朝には、温かい味噌汁がいちばんおいしいと思います。",
        "祖母は毎日、豆腐とわかめを入れてゆっくり作ります。",
        "駅前のレストランでは野菜のスープが人気です。"]),
    "Chinese": (["gbk"], [
        "冬天的晚上，我们一家人最喜欢在一起喝热汤。",
        "奶奶总是用小火慢慢地煮，还会放很多新鲜的蔬菜。",
        "学校对面的饭馆中午的时候有很多人。"]),
    "Traditional Chinese": (["big5"], [
        "冬天的晚上，我們一家人最喜歡在一起喝熱湯。",
        "奶奶總是用小火慢慢地煮，還會放很多新鮮的蔬菜。",
        "學校對面的飯館中午的時候有很多人。"]),
    "Korean": (["cp949"], [
        "추운 겨울 아침에는 따뜻한 된장국이 가장 맛있습니다.",
        "할머니는 매일 두부와 채소를 넣고 천천히 끓이십니다.",
        "학교 앞의 작은 식당은 점심시간에 사람이 많습니다."]),
}  # fmt: skip
CASES = [(language, codec) for language, (codecs, _) in TEXTS.items() for codec in codecs]
FURNITURE = '<script>var menu = {"open": false};</script><a href="/home">Home</a>\n' * 100
UTF8_LABEL = '<meta charset="utf-8">'

each_encoding = pytest.mark.parametrize(("language", "codec"), CASES)
each_language = pytest.mark.parametrize("language", TEXTS)


def page(language, label=""):
    paragraphs = "".join(f"<p>{sentence}</p>\n" for sentence in TEXTS[language][1])
    return f"<html><head>{label}</head><body>{FURNITURE}{paragraphs * 20}</body></html>"


def read(data):
    dammit = UnicodeDammit(data, is_html=True)
    return dammit.unicode_markup, dammit.contains_replacement_characters


@each_encoding
@pytest.mark.parametrize("label", ["", UTF8_LABEL, '<meta charset="no-such">'])
def test_a_sentence_and_a_page_with_no_true_label(language, codec, label):
    for text in (f"{label}<p>{TEXTS[language][1][0]}</p>", page(language, label)):
        assert read(text.encode(codec)) == (text, False)


@each_encoding
def test_a_true_label_holds_for_every_word(language, codec):
    for word in " ".join(TEXTS[language][1]).split():
        text = f'<meta charset="{codec}"><p>{word}</p>'
        assert read(text.encode(codec)) == (text, False)


@pytest.mark.parametrize(
    ("language", "codec", "label"),
    [("Russian", "cp1251", "us-ascii"), ("Japanese", "cp932", "windows-1252"),
     ("Chinese", "gbk", "big5"), ("Chinese", "gbk", "euc-kr"), ("Russian", "koi8-r", "tis-620")],
)  # fmt: skip
def test_a_label_that_lacks_some_bytes_gives_way_to_plain_words(language, codec, label):
    text = page(language, f'<meta charset="{label}">')
    assert read(text.encode(codec)) == (text, False)


@pytest.mark.parametrize("codec", ["ascii", "cp874", *(f"cp{n}" for n in range(1250, 1259))])
@pytest.mark.parametrize("gap", [b"", b" "])
def test_a_label_holds_for_a_chart_of_its_bytes(codec, gap):
    chart = (b"%c" % n for n in range(128, 256))
    chart = [byte for byte in chart if byte < b"\xa0" or byte.decode(codec, "ignore")]
    data = b"<meta charset=%b>%b" % (codec.encode(), gap.join(chart))
    assert UnicodeDammit(data, is_html=True).original_encoding == codec


@each_encoding
def test_utf8_under_a_legacy_label(language, codec):
    text = f'<meta charset="{codec}"><p>{TEXTS[language][1][0]}</p>'
    assert read(text.encode()) == (text, False)


@each_encoding
@pytest.mark.parametrize("is_labelled", [True, False])
@pytest.mark.parametrize("byte", [b"\xff", b"\x81"])
def test_a_bad_byte_costs_only_itself(language, codec, is_labelled, byte):
    text = page(language, f'<meta charset="{codec}">' * is_labelled)
    before, _, after = text.partition("</p>")
    found, _ = read(before.encode(codec) + byte + f"</p>{after}".encode(codec))
    assert found[: len(before)] + found[len(before) + 1 :] == text


@each_language
@pytest.mark.parametrize("label", ["", UTF8_LABEL, '<meta charset="latin-1">'])
def test_bad_bytes_in_utf8(language, label):
    text = f"{label}<p>{TEXTS[language][1][0]}</p>"
    assert read(text.encode() + b"\xff<i>\xe9 \x92</i>") == (text + "�<i>� �</i>", True)


@each_language
@pytest.mark.parametrize("label", ["", UTF8_LABEL])
def test_utf8_cut_at_every_byte(language, label):
    data = f"{label}<p>{TEXTS[language][1][0]}".encode()
    for size in range(len(label), len(data)):
        expected = data[:size].decode("utf-8", "replace")
        assert read(data[:size]) == (expected, expected.endswith("�"))


@pytest.mark.parametrize(
    ("language", "codec"), [case for case in CASES if len("あ".encode(case[1], "ignore")) == 2]
)
@pytest.mark.parametrize("is_labelled", [True, False])
def test_a_double_byte_character_cut_in_two(language, codec, is_labelled):
    label = f'<meta charset="{codec}">' * is_labelled
    sentence = TEXTS[language][1][0][:-1]
    for start in (label, page(language, label)):
        assert read(f"{start}{sentence}".encode(codec)[:-1]) == (f"{start}{sentence[:-1]}�", True)


@each_encoding
def test_every_builder_gets_the_text(language, codec, builder):
    text = " ".join(TEXTS[language][1])
    assert BeautifulSoup(f"<p>{text}</p>".encode(codec), builder).get_text() == text


@pytest.mark.parametrize(
    "text",
    [
        "It’s £5 — or “half” that…",
        "\xa0\xa0\xa0",
        "© Acme® 20°C ±3, 5 m³, ½ price",
        "José met Søren at a café in São Paulo",
        "geïnstalleerd en geëxporteerd",
        "Non è così, però può andare",
        "Sacré",
        "©",
        "Open from 5 à 10 on most days",
        "Sales in £bn and costs in £m",
        "Søen og øen",
        "»Größe« É»",
    ],
)
def test_western_scraps_stay_western(text):
    assert read(text.encode("cp1252")) == (text, False)


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1254", "Yarın sabah pazardan taze balık alıp akşam yemeğine yetiştirmek istiyorum."),
        ("cp1250", "Juha je bila odlična, zato smo naslednji večer spet prišli v isto gostilno."),
        ("cp1250", "Dziękuję bardzo"),
        ("cp1250", "»Török kávé és sütemény« – kínálja a büfé. Már öt órától várják a vendégeket."),
        ("cp1250", "Juha je vruća"),
        ("iso8859-2", "Dobrý večer, přátelé"),
        ("cp1250", "Előétel és főétel"),
        ("cp949", "오늘 국 진짜 맛있다 ㅋㅋㅋ 또 먹고 싶어 ㅠㅠ"),
        ("johab", TEXTS["Korean"][1][0]),
        ("iso2022_kr", TEXTS["Korean"][1][0]),
        ("cp932", "ラーメン"),
        ("cp1251", "Приятного аппетита"),
        ("mac-roman", " ".join(TEXTS["French"][1])),
        ("cp850", TEXTS["German"][1][0]),
        ("cp1250", "Informaţii despre supă"),
        ("iso8859-3", "La varma supo ankaŭ plaĉas al ĉiuj, kiuj manĝas ĝin ĉe ni."),
        ("koi8-t", "Шӯрбои гарм дар зимистон барои ҳама хӯроки беҳтарин аст."),
        ("cp852", TEXTS["Polish"][1][0]),
    ],
)
def test_phrases_and_rarer_encodings(codec, text):
    assert read(f"<p>{text}</p>".encode(codec)) == (f"<p>{text}</p>", False)


@each_encoding
def test_a_guess_is_a_name_that_python_knows(language, codec):
    data = page(language).encode(codec)
    assert data.decode(UnicodeDammit(data).original_encoding) == page(language)


def test_a_foreign_name_does_not_change_the_encoding():
    text = page("Czech") + "<p>Jürgen Köhler</p>"
    assert read(text.encode("cp1250")) == (text, False)


def test_the_only_telling_letters_come_late():
    text = "".join(f"<p>Note {n}© of many</p>" for n in range(2000)) + page("Russian")
    assert read(text.encode("cp1251")) == (text, False)
