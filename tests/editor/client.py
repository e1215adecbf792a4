"""The least of an editor: it starts `ltsym lsp`, and speaks to it."""

import json
import subprocess
import sys
from itertools import count
from queue import Queue
from threading import Thread

PATIENCE = 300  # seconds


class Client:
    def __init__(self, folder, *options):
        command = [sys.executable, "-m", "ltsym", "lsp", *options]
        self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.received, self.numbers, self.versions, self.published = Queue(), count(1), {}, {}
        Thread(target=self._listen, daemon=True).start()
        self.request("initialize", processId=None, rootUri=folder.as_uri(), capabilities={})
        self.notify("initialized")

    def _listen(self):
        while lines := list(iter(lambda: self.process.stdout.readline().strip(), b"")):
            length = int(dict(line.split(b": ") for line in lines)[b"Content-Length"])
            self.received.put(json.loads(self.process.stdout.read(length)))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _next(self):
        message = self.received.get(timeout=PATIENCE)
        assert "error" not in message and message.get("method") != "window/showMessage", message
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        self._send(method=method, id=(number := next(self.numbers)), **({"params": params} if params else {}))
        while (message := self._next()).get("id") != number:
            pass
        return message["result"]

    def type(self, uri, text):
        """Open a document, or change it."""
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        document = {"uri": uri, "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", textDocument=document | {"languageId": "latex", "text": text})
        else:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def marks(self, uri, wanted=lambda marks: True):
        """The next that are published for its latest version, and are as wanted."""
        while True:
            found = self.published.pop(uri, None)
            if found and found.get("version") == self.versions.get(uri) and wanted(found["diagnostics"]):
                return found["diagnostics"]
            self._next()

    def hover(self, uri, line, character=0):
        position = {"line": line, "character": character}
        found = self.request("textDocument/hover", textDocument={"uri": uri}, position=position)
        return found and found["contents"]["value"]

    def close(self):
        """Returns the server's exit status."""
        try:
            self.request("shutdown")
            self._send(method="exit")
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
