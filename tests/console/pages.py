"""Reading a page as a browser would: its links, its text, and what its form would send."""

from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import urljoin


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.url, self.status = response.wsgi_request.get_full_path(), response.status_code
        self.links, self.tags, self.words, self.fields = [], [], [], defaultdict(list)
        self._open, self._in_template = None, False
        self.feed(response.content.decode())
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        name = attributes.get("name")
        self._in_template |= tag == "template"
        if tag == "a":
            self.links.append(urljoin(self.url, attributes["href"]).partition("#")[0])
        elif self._in_template:
            return
        elif tag == "input" and name:
            if attributes.get("type") not in {"checkbox", "radio"}:
                self.fields[name].append(attributes.get("value", ""))
            elif "checked" in attributes:
                self.fields[name].append(attributes.get("value", "on"))
        elif tag in {"textarea", "select"}:
            self._open = tag, name
        elif tag == "option" and self._open and ("selected" in attributes or self._open[1] not in self.fields):
            self.fields[self._open[1]] = [attributes["value"]]

    def handle_data(self, data):
        self.words.append(data)
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        self._in_template &= tag != "template"
        if tag in {"textarea", "select"}:
            self._open = None


class Visitor:
    def __init__(self, client, user):
        self.client, self.user = client, user
        client.force_login(user)

    def open(self, url, status=200):
        page = Page(self.client.get(url))
        assert page.status == status, page.text
        return page

    def send(self, page, to=None, **typed):
        """Post the page's form with these changes. None unticks."""
        fields = {name: value for name, value in (page.fields | typed).items() if value is not None}
        return Page(self.client.post(urljoin(page.url, to or ""), fields, follow=True))

    def act(self, url, **typed):
        page = self.send(self.open(url), **typed)
        assert page.status == 200, page.text
        return page

    def crawl(self, start="/admin/", *, of_each=2):
        """Every kind of page that can be reached by links, by its address."""
        found, waiting, kinds = {}, [start], defaultdict(int)
        while waiting:
            url = waiting.pop()
            kind = "".join(character for character in url.partition("=")[0] if not character.isdigit())
            if url in found or kinds[kind] >= of_each:
                continue
            kinds[kind] += 1
            response = found[url] = self.client.get(url, follow=True)
            response.body = b"".join(response) if response.streaming else response.content
            if response["Content-Type"].startswith("text/html") and "Content-Disposition" not in response:
                waiting += Page(response).links
        return found
