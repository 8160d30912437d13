"""The encodings that can be guessed, and the languages that each was made for."""

# charset-normalizer lists a language's commonest letters. Here are its others, as for a regex's
# character class. Russian has Belarusian's too, and Serbian has Macedonian's. A language that it
# lacks has all of its letters here, commonest first. French's æ and Icelandic's ý are left out,
# as those bytes are far more often ć and ı.
_WESTERN = {
    "English": "", "French": "âçêëîïôœùû", "German": "ßé", "Spanish": "éñúü",
    "Portuguese": "àâêóôõú", "Italian": "éìíóùú", "Dutch": "áéèíïóöúü",
    "Swedish": "é", "Finnish": "å", "Danish": "é", "Norwegian": "éèêóòô",
    "Estonian": "šž", "Catalan": "easrlitnoucdmpvqbgfhóéxàèíjçòúïü",
    "Icelandic": "arniesutlðgmkfvoháídjóbþyæöpúé", "Albanian": "eëitarnshmuokdpljvgbfzqycçx",
}  # fmt: skip
_CENTRAL = {
    "Polish": "ćńśźż", "Czech": "čďňóšťúůýž", "Hungarian": "íóőúüű", "Slovak": "äďĺľňóôŕšťúž",
    "Croatian": "đ", "Slovene": "", "Romanian": "şţ",
}  # fmt: skip
_TURKISH = {"Turkish": "âîöû"}
_SOUTHERN = _TURKISH | {
    "Esperanto": "aieonlrstkjumdpvgfbcĝĉŭzŝhĵĥ", "Maltese": "aietlnrmkusojdbfgħhpzwżġxqċvà",
}  # fmt: skip
_BALTIC = {"Lithuanian": "čęū", "Estonian": "šž", "Latvian": "aisterunākmolpdvjīēzbgšcūņļfķžģč"}
_CYRILLIC = {
    "Russian": "ёфшщъэюіў", "Ukrainian": "єґжфшщю", "Bulgarian": "фшьюя",
    "Serbian": "ђжљњћфхчџѓѕќ",
}  # fmt: skip
_KAZAKH = {"Kazakh": "әвһұүхц"}
_VIETNAMESE = {"Vietnamese": "à-ãè-êìíò-õùúýăđơư\u0300-\u0323"}
_GREEK = {"Greek": "βζξφψώϊΐ"}
_HEBREW = {"Hebrew": "ףץ"}
_ARABIC = {"Arabic": "ءآؤئثذضظغ", "Farsi": "ثچذژضظغكي"}
_THAI = {"Thai": "ัิ-ูำแโไๆ็-์ซญณถธผฟภศษ"}
_JAPANESE = {"Japanese": "ぁ-ー"}
_CHINESE = {"Chinese": ""}
_KOREAN = {"Korean": "ㄱ-ㅣ"}

#: From the usual to the very rare, by names that Python knows. The first of two equals wins.
TIERS = (
    {"windows-1252": _WESTERN},
    {
        "windows-1251": _CYRILLIC, "shift_jis": _JAPANESE, "gb18030": _CHINESE, "euc-kr": _KOREAN,
        "euc-jp": _JAPANESE, "big5": _CHINESE, "windows-1250": _CENTRAL, "iso-8859-2": _CENTRAL,
        "windows-1254": _TURKISH, "windows-1256": _ARABIC, "cp874": _THAI,
        "windows-1255": _HEBREW, "windows-1253": _GREEK, "iso-8859-7": _GREEK,
        "windows-1257": _BALTIC, "koi8-r": _CYRILLIC, "koi8-u": _CYRILLIC,
    },
    {
        "ibm866": _CYRILLIC, "iso-8859-5": _CYRILLIC, "iso-8859-6": _ARABIC,
        "iso-8859-15": _WESTERN, "iso-8859-13": _BALTIC, "mac-cyrillic": _CYRILLIC,
        "ibm855": _CYRILLIC, "johab": _KOREAN, "windows-1258": _VIETNAMESE,
    },
    {
        "macintosh": _WESTERN, "ibm850": _WESTERN, "ibm437": _WESTERN, "ibm852": _CENTRAL,
        "mac-latin2": _CENTRAL, "iso-8859-4": _BALTIC, "ibm775": _BALTIC,
        "ibm857": _TURKISH, "mac-turkish": _TURKISH, "cp737": _GREEK,
        "ibm869": _GREEK, "mac-greek": _GREEK, "ibm862": _HEBREW, "cp720": _ARABIC,
        "cp1125": _CYRILLIC, "kz1048": _KAZAKH, "ptcp154": _KAZAKH,
        "koi8-t": {"Tajik": "аоиндрмтбҳескушлвзяхгӣфқҷпӯчғёйъэюж"},
        "iso-8859-16": _CENTRAL | {"Romanian": "șț"}, "mac-iceland": _WESTERN,
        "iso-8859-3": _SOUTHERN,
    },
)  # fmt: skip
