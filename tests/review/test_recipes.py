"""The shell steps of the GitHub action and of the GitLab template, against a mock of their comments on loopback."""
import http.server
import json
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import yaml

from sample import SAMPLE_DATA

PROJECT = SAMPLE_DATA.parent
RUNS = SAMPLE_DATA / "pipeline"


class Comments(http.server.BaseHTTPRequestHandler):
    def answer(self):
        path, _, query = self.path.partition("?")
        comments, reply = self.server.comments, {}
        self.server.calls.append((self.command, path))
        if self.headers["Authorization"] != "Bearer secret":
            return self.send_error(403)
        if self.command == "GET":
            first = 100 * (int(query.rpartition("=")[2]) - 1)
            reply = [{"id": number, "body": body} for number, body in enumerate(comments)][first:first + 100]
        else:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
            place = len(comments) if self.command == "POST" else int(path.rpartition("/")[2])
            comments[place:place + 1] = [body]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer

    def log_message(self, *arguments):
        pass


class Recipes(unittest.TestCase):
    def setUp(self):
        self.server = http.server.HTTPServer(("127.0.0.1", 0), Comments)
        self.server.comments, self.server.calls = ["Looks good."] * 120, []
        threading.Thread(target=self.server.serve_forever).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def step(self, script, **variables):
        path = f"{Path(os.environ['EFFARCHIVE']).parent}:{PROJECT / 'scripts'}:/usr/bin:/bin"
        return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.folder, capture_output=True,
                              env={"PATH": path, "EFFARCHIVE_TOKEN": "secret", **variables}).returncode

    def github(self, command, **variables):
        steps = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
        usual = dict(COMMAND=command, RUN="run.txt", BASELINE=RUNS / "footprint.json", OPTIONS="",
                     GITHUB_ACTION_PATH=PROJECT, GITHUB_API_URL=self.url, GITHUB_REPOSITORY="lab/flow",
                     GITHUB_REF="refs/pull/7/merge", GITHUB_STEP_SUMMARY="summary.md")
        return self.step("\n".join(step.get("run", "") for step in steps), **usual | variables)

    def gitlab(self, command):
        job = yaml.safe_load((PROJECT / "examples/gitlab-ci.yml").read_text())[".effarchive"]
        own = dict(PIPELINE_COMMAND=command, PIPELINE_RUN="run.txt", PIPELINE_BASELINE=RUNS / "footprint.json",
                   CI_API_V4_URL=self.url, CI_MERGE_REQUEST_PROJECT_ID="3", CI_MERGE_REQUEST_IID="7")
        return self.step("\n".join(job["script"]), **job["variables"] | own)

    def assert_keeps_one_comment(self, service, changes):
        self.assertEqual(service(f"cp '{RUNS}/good.txt' run.txt"), 0)
        self.assertIn("Passed", self.server.comments[-1])
        self.assertEqual(service(f"cp '{RUNS}/regressed.txt' run.txt; exit 5"), 1)
        self.assertEqual(len(self.server.comments), 121)
        self.assertRegex(self.server.comments[-1], r"(?s)Failed.*nf-ALIGN.*pipeline itself failed")
        self.assertEqual([call for call in self.server.calls if call[0] != "GET"], changes)
        self.assertIn("<failure", (self.folder / "footprint.xml").read_text())

    def test_github(self):
        self.assert_keeps_one_comment(self.github, [("POST", "/repos/lab/flow/issues/7/comments"),
                                                    ("PATCH", "/repos/lab/flow/issues/comments/120")])
        self.assertIn("Trend", (self.folder / "summary.md").read_text())

    def test_gitlab(self):
        notes = "/projects/3/merge_requests/7/notes"
        self.assert_keeps_one_comment(self.gitlab, [("POST", notes), ("PUT", f"{notes}/120")])

    def test_options_reach_the_check_and_a_refused_comment_fails_nothing(self):
        self.assertEqual(self.github(f"cp '{RUNS}/regressed.txt' run.txt", OPTIONS="--tolerance=200%\n",
                                     EFFARCHIVE_TOKEN="wrong"), 0)
        self.assertEqual(len(self.server.comments), 120)

    def test_a_pipeline_that_leaves_nothing_still_gets_a_report(self):
        self.assertEqual(self.github("false"), 2)
        self.assertIn("could not be read", self.server.comments[-1])
