"""A dropped soup is freed by the next parse, and one that anything can reach stays whole."""

import copy
import gc
import random
import subprocess
import sys
import threading
import weakref

import pytest

from tureen import BeautifulSoup, Tag

PAGE = "<p class=a>one <a href=x><b>two</b></a></p>" * 40
counts_references = pytest.mark.skipif(
    sys.implementation.name != "cpython" or not getattr(sys, "_is_gil_enabled", lambda: True)(),
    reason="This Python leaves it to the collector.",
)
has_threads = len(sys._current_frames()) > 1
STEPS = [
    lambda tag: tag.contents,
    lambda tag: tag.parent.contents,
    lambda tag: tag.attrs,
    lambda tag: list(tag.descendants),
    lambda tag: tag.find_next("a") and tag.find_next("a").get_url(),
    lambda tag: tag.to_markdown(),
    lambda tag: tag.append("text"),
    lambda tag: tag.insert_after(tag.new_tag("i", string="new")),
    lambda tag: tag.append(copy.copy(tag)),
    lambda tag: tag.wrap(tag.new_tag("div")),
    lambda tag: tag.unwrap(),
    lambda tag: tag.extract(),
    lambda tag: tag.decompose(),
    lambda tag: tag.clear(),
]
HOLDS = [
    lambda tag: tag,
    lambda tag: list(tag.parents)[-1],
    lambda tag: tag.parent.contents,
    lambda tag: tag.parent.children,
    lambda tag: tag.parent.descendants,
    lambda tag: tag.parent.find_all(True),
    lambda tag: tag.append("held"),
    lambda tag: tag.append(tag.new_tag("i", string="held")).string,
    lambda tag: tag.get_text,
]


@pytest.fixture(autouse=True)
def _no_collection_is_due(request):
    if has_threads and request.function is not test_all_of_these_with_one_thread:
        pytest.skip("Run by test_all_of_these_with_one_thread.")
    thresholds = gc.get_threshold()
    gc.set_threshold(10**9)
    yield
    gc.set_threshold(*thresholds)


@pytest.mark.skipif(not has_threads, reason="They run in this process.")
def test_all_of_these_with_one_thread():
    """A worker of pytest-xdist has a second thread, and then nothing is freed early."""
    options = ["-q", "-p", "no:cacheprovider", "-k", "not with_one_thread"]
    run = subprocess.run([sys.executable, "-m", "pytest", *options, __file__], capture_output=True)
    assert run.returncode == 0, run.stdout.decode()
    assert b" passed" in run.stdout


def any_tag(soup, rng):
    return rng.choice(soup.find_all(["p", "a", "b"]))


def used_soup(parser, rng, head=""):
    soup = BeautifulSoup(head + PAGE, parser)
    for _ in range(rng.randrange(6)):
        rng.choice(STEPS)(any_tag(soup, rng))
    return soup


def parse_more():
    for _ in range(2):
        BeautifulSoup(PAGE, "lxml")


@counts_references
@pytest.mark.parametrize("seed", range(30))
def test_a_dropped_soup_is_freed_without_a_collection(html_builder, seed):
    dropped = weakref.ref(used_soup(html_builder, random.Random(seed)))
    parse_more()
    assert dropped() is None


@pytest.mark.parametrize("hold", HOLDS)
@pytest.mark.parametrize("seed", range(10))
def test_a_soup_stays_whole_while_any_part_is_held(html_builder, hold, seed):
    rng = random.Random(seed)
    soup = used_soup(html_builder, rng, rng.choice(["", "<base href=//site.example/>"]))
    held = hold(any_tag(soup, rng))
    markup, nodes = str(soup), [weakref.ref(node) for node in (soup, *soup.descendants)]
    del soup
    parse_more()
    assert all(node() is not None for node in nodes)
    assert str(nodes[0]()) == markup
    del held


def test_what_was_moved_to_another_soup_stays_whole(html_builder):
    holder = BeautifulSoup("<div></div>", html_builder)
    donor = BeautifulSoup(f"<main>{PAGE}</main>", html_builder)
    donor.b.note = "mine"
    donor.a.append("!")
    markup = str(holder.div.append(donor.main))
    del donor
    parse_more()
    assert (str(holder.main), holder.b.note) == (markup, "mine")


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_finalizer_sees_its_tree_whole(is_declared):
    seen = []

    class Noting(Tag):
        def __del__(self):
            if self.name == "i":
                seen.append(self.parent.name)

    soup = BeautifulSoup(PAGE, "lxml", element_classes={Tag: Noting} if is_declared else {})
    soup.b.append(Noting(name="i"))
    del soup
    parse_more()
    gc.collect()
    assert seen == ["b"]


def test_with_other_threads_it_is_left_to_the_collector():
    done = threading.Event()
    thread = threading.Thread(target=done.wait)
    thread.start()
    dropped = weakref.ref(BeautifulSoup(PAGE, "lxml"))
    parse_more()
    done.set()
    thread.join()
    assert dropped() is not None
