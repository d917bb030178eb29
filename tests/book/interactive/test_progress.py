"""Answers and progress are kept in the browser, shown, and cleared."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from derivations import results
from derivations.results.fingerprints import fingerprints

PAGE, OTHER_PAGE, OTHER_CHAPTER = "coins/beta-posterior/", "coins/beta-mode/", "bayes/bayes-rule/"
RIGHT = "12 theta^2 (1 - theta)"
PLACES = """[...document.querySelectorAll("article :is(a, li, details, form, button)")]
    .map((one) => one.getBoundingClientRect().toJSON())"""


def exercises_of(url):
    return results.load(url.split("/")[1]).exercises


def slip_of(url):
    """The number of the page's exercise with a wrong line, and of that line."""
    return next((k, one.slip.mended.number) for k, one in enumerate(exercises_of(url), 1) if one.slip)


class Reader:
    def __init__(self, context, root, file=""):
        self.tab, self.root, self.file = context.new_page(), root, file
        self.total = self.tab.locator(".progress [role=status]")
        self.marks = self.tab.locator(".progress-mark:visible")

    def open(self, url):
        self.tab.goto(self.root + url + self.file)
        return self

    def form(self, number):
        return self.tab.locator(f"#exercise-{number} form")

    def answer(self, number, text):
        self.form(number).locator("input").fill(text)
        self.form(number).locator("input").press("Enter")

    def choose(self, number, line):
        self.form(number).locator("[aria-pressed]").nth(line - 1).click()

    def solve(self, url):
        self.open(url).choose(*slip_of(url))

    def clear(self, confirmed=True):
        self.tab.once("dialog", lambda dialog: dialog.accept() if confirmed else dialog.dismiss())
        self.tab.get_by_role("button", name="Clear answers").press("Enter")

    def count(self, href):
        return self.tab.locator(f'.contents > li:has(> a[href*="{href}"]) > .progress-count')

    def has_done(self, number):
        expect(self.total).to_have_text(re.compile(rf"^{number} of \d+ exercises done$"))

    def seen(self):
        return self.tab.locator(".exercise").evaluate_all("""(all) => all.map((one) => [
            one.querySelector(".label").textContent, one.querySelector("input")?.value,
            one.querySelector("[aria-pressed=true]")?.textContent,
            one.querySelector("form").dataset.verdict ?? "", one.querySelector("[role=status]").textContent,
        ])""")


@pytest.fixture
def context(browser, without_indexing):
    context, errors = browser.new_context(), []
    context.add_init_script(without_indexing)
    context.on("weberror", lambda fault: errors.append(fault.error))
    yield context
    context.close()
    assert errors == []


@pytest.fixture
def reader(context, site_url):
    return Reader(context, site_url)


@pytest.mark.parametrize("from_folder", [False, True])
def test_reload_and_back_restore_each_answer_with_its_reply(context, site, site_url, from_folder):
    reader = Reader(context, f"{site.as_uri()}/", "index.html") if from_folder else Reader(context, site_url)
    reader.open(PAGE).answer(1, RIGHT)
    reader.answer(2, "n")
    reader.choose(3, 1)
    left = reader.seen()
    assert [verdict for *_, verdict, _ in left] == ["right", "wrong", "wrong"]
    reader.tab.reload()
    assert reader.seen() == left
    expect(reader.open("coins/").count("beta-posterior")).to_have_text("1 of 3 done")
    reader.tab.go_back()
    assert reader.seen() == left
    expect(reader.marks).to_have_text(["Done"])
    reader.has_done(1)


def test_a_draft_comes_back_as_text_and_unchecked_and_done_stays_done(reader):
    reader.open(PAGE).answer(1, RIGHT)
    reader.form(1).locator("input").fill("<img src=x> 2 +")
    reader.form(2).locator("input").fill("(1/2)^(n + 1)")
    reader.tab.reload()
    assert reader.seen()[:2] == [
        ["Exercise 1 Done", "<img src=x> 2 +", None, "", ""],
        ["Exercise 2", "(1/2)^(n + 1)", None, "", ""],
    ]


def test_the_contents_count_and_a_page_a_chapter_and_the_book_are_cleared(reader):
    for url in (OTHER_CHAPTER, OTHER_PAGE, PAGE):
        reader.solve(url)
    reader.answer(1, RIGHT)
    reader.answer(2, "n")
    coins = sum(len(results.load(one.id).exercises) for one in results.entries() if one.chapter == "coins")
    expect(reader.open("").count("coins/")).to_have_text(f"3 of {coins} done")
    reader.has_done(4)

    reader.open(PAGE).clear(confirmed=False)
    reader.has_done(2)
    reader.clear()
    assert reader.seen() == [
        ["Exercise 1", "", None, "", ""],
        ["Exercise 2", "", None, "", ""],
        ["Exercise 3", None, None, "", ""],
    ]
    expect(reader.open("coins/").count("beta-mode")).to_have_text(
        f"1 of {len(exercises_of(OTHER_PAGE))} done"
    )
    reader.has_done(1)
    reader.clear()
    reader.has_done(0)
    reader.open("").has_done(1)
    reader.clear()
    reader.has_done(0)
    assert [key for key in reader.tab.evaluate("Object.keys(localStorage)") if "derivations" in key] == []


def test_two_tabs_keep_in_step(context, reader):
    contents = Reader(context, reader.root).open("coins/")
    reader.solve(PAGE)
    contents.has_done(1)
    contents.clear()
    reader.has_done(0)
    expect(reader.form(3).locator("[aria-pressed=true]")).to_have_count(0)


def test_two_books_on_one_host_do_not_mix(context, reader):
    context.route(
        "**/second/**",
        lambda one: one.fulfill(response=one.fetch(url=one.request.url.replace("second/", ""))),
    )
    second = Reader(context, f"{reader.root}second/")
    reader.solve(PAGE)
    second.open(PAGE).has_done(0)
    second.answer(1, RIGHT)
    reader.open("").has_done(1)
    reader.clear()
    second.open("").has_done(1)
    context.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('denied') } })",
        """for (let size = 1 << 22, k = 0; size; k++) {
            try { localStorage.setItem(k, "x".repeat(size)) } catch { size >>= 1 }
        }""",
    ],
    ids=["denied", "full"],
)
def test_without_storage_the_page_works_and_says_so(reader, fault):
    reader.open(PAGE).tab.evaluate(f"() => {{ {fault} }}")
    reader.answer(1, RIGHT)
    expect(reader.marks).to_have_count(1)
    expect(reader.total).to_have_text("1 of 3 exercises done, but this browser is not saving them")
    reader.clear()
    reader.has_done(0)


@pytest.mark.parametrize(
    "rubbish",
    [
        "{",
        "null",
        '{"answer": 7, "checked": true, "solved": []}',
        # As when the model above an exercise has changed: what was right no longer is.
        '{"answer": "99", "checked": true, "solved": "99"}',
    ],
)
def test_a_record_that_is_rubbish_or_no_longer_right_is_not_done(reader, rubbish):
    reader.solve(PAGE)
    reader.answer(1, RIGHT)
    for key in reader.tab.evaluate("Object.keys(localStorage).filter((key) => key.includes('coins/'))"):
        reader.tab.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, rubbish])
    reader.open(PAGE).has_done(0)
    expect(reader.marks).to_have_count(0)
    reader.answer(1, RIGHT)
    reader.open("coins/").has_done(1)


def test_a_changed_exercise_is_not_done(context, reader):
    reader.solve(PAGE)
    reader.answer(1, RIGHT)
    first = fingerprints(results.source("beta-posterior"))[0]
    context.route(
        re.compile("/$"),
        lambda one: one.fulfill(body=one.fetch().text().replace(first, "new"), content_type="text/html"),
    )
    reader.open("coins/").has_done(1)
    assert reader.open(PAGE).seen()[0] == ["Exercise 1", "", None, "", ""]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("see heads, heads, tails", "see heads, tails, tails", [1]),
        ("= (1/2)^(n + 1)  #", "= (1/2)^n  #", [2]),
        ('wrong="Beta(theta | 6, 3)"', 'wrong="theta^6 * (1 - theta)^3"', [3]),
        ("A shape and a power are not", "A power and a shape are not", []),
        ("= (1/2)^(n + 1)  #", "= (1/2)^(n + 1)      #", []),
        ('title="', 'title="On ', []),
    ],
)
def test_a_fingerprint_follows_its_own_exercise_alone(tmp_path, monkeypatch, old, new, changed):
    before, source = fingerprints(results.source("beta-posterior")), results.source("beta-posterior")
    assert old in (text := source.read_text(encoding="utf-8"))
    (tmp_path / "coins").mkdir()
    (tmp_path / "coins" / source.name).write_text(text.replace(old, new), encoding="utf-8")
    monkeypatch.setattr(results, "FOLDER", tmp_path)
    pairs = zip(before, fingerprints(results.source("beta-posterior")), strict=True)
    assert [k for k, (one, other) in enumerate(pairs, 1) if one != other] == changed


def test_every_exercise_has_a_fingerprint_of_its_own():
    found = {id: len(set(fingerprints(results.source(id)))) for id in results.ids()}
    assert found == {id: len(results.load(id).exercises) for id in results.ids()}


@pytest.mark.parametrize("url", ["", "coins/", PAGE])
def test_nothing_moves_when_the_marks_appear(reader, url):
    reader.tab.set_viewport_size({"width": 375, "height": 800})
    reader.open(PAGE).answer(1, RIGHT)
    reader.form(1).locator("input").fill("")
    reader.open(url).has_done(1)
    marked = reader.tab.evaluate(f"document.fonts.ready.then(() => {PLACES})")
    reader.tab.evaluate("""document.querySelectorAll(".progress-mark, .progress-count, .progress p")
        .forEach((mark) => mark.replaceChildren())""")
    assert reader.tab.evaluate(PLACES) == marked


def test_replies_that_come_back_late_move_nothing_in_sight(context, reader):
    reader.open(PAGE).answer(1, RIGHT)
    reader.answer(2, "n")
    # The script is late, and the clock of the style sheet's wait stands still.
    held = []
    context.route("**/progress.js", lambda one: held.append(one))
    context.new_cdp_session(reader.tab).send("Animation.setPlaybackRate", {"playbackRate": 0})
    with reader.tab.expect_request("**/progress.js"):
        reader.tab.reload(wait_until="commit")
    reader.tab.locator(".step .copy").first.wait_for(state="attached")
    reader.tab.evaluate("""async () => {
        document.querySelector("#exercise-1").scrollIntoView();
        await document.fonts.ready;
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
        window.moved = [];
        const note = (list) => moved.push(...list.getEntries().flatMap((shift) => shift.sources));
        new PerformanceObserver(note).observe({ type: "layout-shift" });
    }""")
    held[0].continue_()
    expect(reader.marks).to_have_count(1)
    reader.tab.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    assert reader.tab.evaluate("moved.filter(({ node }) => node?.closest?.('article')).length") == 0


def test_the_exercises_work_if_the_script_never_comes(context, reader):
    context.route("**/progress.js", lambda one: one.abort())
    reader.open(PAGE).answer(1, RIGHT)
    expect(reader.form(1)).to_have_attribute("data-verdict", "right")


def test_the_marks_pass_the_audit_and_stay_off_paper(reader):
    reader.solve(PAGE)
    reader.answer(1, RIGHT)
    reader.answer(2, "(1/2)^(n + 1)")
    ours = ".progress, .progress-count, .progress-mark"
    for url in (PAGE, "coins/"):
        reader.tab.emulate_media(media="screen")
        reader.open(url).has_done(3)
        reader.tab.add_style_tag(content="* { transition: none !important }")
        reader.tab.evaluate((files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8"))
        for scheme in ("default", "slate"):
            reader.tab.evaluate("(scheme) => (document.body.dataset.mdColorScheme = scheme)", scheme)
            assert (
                reader.tab.evaluate("(ours) => axe.run(ours, { preload: false })", ours)["violations"] == []
            )
        reader.tab.emulate_media(media="print")
        expect(reader.tab.locator(ours).locator("visible=true")).to_have_count(0)
