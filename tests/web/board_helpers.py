"""A visitor to the board, who follows a page's attributes as its scripts would."""

import html
import json
import re
from types import SimpleNamespace

import nova_luna as nl
from nova_luna._web.app import create_app


def text_of(page):
    """What a sighted player reads, without the pictures."""
    hidden = r'<svg.*?</svg>|<span class="unseen">.*?</span>|<[^>]*>'
    return " ".join(html.unescape(re.sub(hidden, "", page.text.replace("<td>", " "))).split())


def attribute(page, name):
    found = re.search(f"{name}=(['\"])(.*?)\\1", page.text)
    return found and html.unescape(found[2])


def tag(page, id):
    """The opening tag of the element with this id, for `attribute`."""
    return SimpleNamespace(text=re.search(f'<[^>]* id="{id}"[^>]*>', page.text)[0])


def marks_in(text):
    """For each marked move: its label, and whether it has the color of the best move."""
    pattern = r'(?:data-mark|id="special"[^>]*data-move)="([^"]*)"(?:(?!</div|</button).)*?'
    found = re.findall(pattern + r'<b class="tag (best)?">(.*?)</b>', text, re.DOTALL)
    return {move: (label.strip(), bool(best)) for move, best, label in found}


def lines(response):
    with response:
        assert response.status_code == 200, text_of(response)
        return [json.loads(line) for line in response.text.splitlines()]


class Visitor:
    def __init__(self, folder, **options):
        self.folder, self.client = folder, create_app(folder, **options).test_client()

    def get(self, url, **options):
        return self.client.get(url, follow_redirects=True, **options)

    def post(self, url, **options):
        return self.client.post(url, follow_redirects=True, **options)

    def start(self, *seats, **form):
        for row, (name, kind) in enumerate(seats):
            form |= {f"name{row}": name, f"kind{row}": kind}
        return self.enter(self.post("/", data=form))

    def finished(self, *seats, **form):
        """Start a game, and play it out behind the board's back."""
        self.start(*seats, **form)
        game = self.game()
        game.play_out("greedy", seed=0)
        self.replace(game)
        return game

    def upload(self, game):
        return self.enter(self.post("/open", data=game.to_json()))

    def enter(self, page):
        """Make `game` and `url` refer to this page's game."""
        assert page.status_code == 200, text_of(page)
        self.id = page.request.path.split("/")[2]
        self.file = self.folder / f"{self.id}.json"
        return page

    def game(self):
        return nl.Game.load(self.file)

    def replace(self, game):
        game.metadata = self.game().metadata
        game.save(self.file)

    def url(self, page="", seat=None):
        token = "" if seat is None else f"token={self.game().metadata['tokens'][seat]}"
        return f"/games/{self.id}/{page}?{token}"

    def play(self, move, seat):
        return self.post(self.url("move", seat), data=str(move))
