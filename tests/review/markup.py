"""Reads the tables of a page without a browser."""
from html.parser import HTMLParser


class Tables(HTMLParser):
    """`of[section]` lists that section's tables, each a list of rows by column name, with exact values."""

    def __init__(self, path):
        super().__init__()
        self.of, self.facts = {}, {}
        self._is_in_body = self._takes_text = False
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "section":
            self._tables = self.of[attributes["id"]] = []
        elif tag == "dd":
            self.facts[attributes["data-name"]] = attributes["data-value"]
        elif tag == "table":
            self._names = []
            self._tables.append([])
        elif tag == "th":
            self._names.append(attributes["data-name"])
        elif tag == "tbody":
            self._is_in_body = True
        elif tag == "tr" and self._is_in_body:
            self._tables[-1].append({})
        elif tag == "td" and self._is_in_body:
            row = self._tables[-1][-1]
            self._name = self._names[len(row)]
            row[self._name] = attributes.get("data-value", "")
            self._takes_text = not row[self._name] and "unknown" not in attributes.get("class", "")

    def handle_endtag(self, tag):
        self._is_in_body &= tag != "tbody"
        self._takes_text = False

    def handle_data(self, data):
        if self._takes_text:
            self._tables[-1][-1][self._name] += data
