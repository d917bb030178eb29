"""The workbench in a tab, as a reader uses it."""

from dataclasses import dataclass

from playwright.sync_api import Page, expect

# For a machine that is doing much else. Nothing here is a test of speed.
PATIENCE_MS = 300_000
SETTLED = ".workbench:not([data-state=loading], [data-state=checking])"
SLIP = """let a, b: positive
theta ~ Beta(a, b)

E[theta]
  = Beta(a + 1, b) / Beta(a, b)
  = a / (a + b + 1)
"""
MARKS = """() => [...document.querySelectorAll(".bench-rows > div")]
  .flatMap((row, k) => (row.dataset.verdict ? [[k + 1, row.dataset.verdict]] : []))"""


@dataclass(frozen=True)
class Reader:
    tab: Page

    @property
    def editor(self):
        return self.tab.get_by_label("Your derivation")

    def visit(self, address):
        self.tab.set_default_timeout(PATIENCE_MS)
        self.tab.goto(address)
        self.tab.wait_for_selector(".workbench[data-state]")
        return self

    def press(self, words):
        self.tab.get_by_role("button", name=words, exact=True).click()

    def settled(self):
        return self.tab.wait_for_selector(SETTLED).get_attribute("data-state")

    def check(self, text):
        self.editor.fill(text)
        self.press("Check")
        return self.settled()

    def marks(self):
        """The verdict beside each line of the editor."""
        return dict(self.tab.evaluate(MARKS))

    def sees(self, selector, words):
        expect(self.tab.locator(selector)).to_contain_text(words, timeout=PATIENCE_MS)

    def holds(self, text):
        expect(self.editor).to_have_value(text, timeout=PATIENCE_MS)

    def download(self, words):
        with self.tab.expect_download() as saving:
            self.press(words)
        return saving.value.suggested_filename, saving.value.path().read_text(encoding="utf-8")
