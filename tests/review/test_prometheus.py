"""The sample's node metrics give the same figures and verdicts from Prometheus as from Ganglia."""
import csv
import json
import unittest
from datetime import datetime
from itertools import accumulate

import sample

STEP = 1200
GAUGES = {"load_one": ("node_load1", 1), "mem_total": ("node_memory_MemTotal_bytes", 1024),
          "mem_available": ("node_memory_MemAvailable_bytes", 1024)}


def columns(name):
    with (sample.SAMPLE_DATA / "ganglia" / f"{name}.csv").open() as file:
        header, *rows = csv.reader(file)
    stamps = [int(datetime.fromisoformat(row[0]).timestamp()) for row in rows]
    return {label: [(stamp, float(row[i] or "nan")) for stamp, row in zip(stamps, rows)]
            for i, label in enumerate(header) if i > 0}


def series():
    for metric, (name, scale) in GAUGES.items():
        for host, points in columns(metric).items():
            yield {"__name__": name, "instance": f"{host}:9100"}, [(stamp, value * scale) for stamp, value in points]
    for host, points in columns("cpu_idle").items():
        stamps = [points[0][0] - STEP, *(stamp for stamp, _ in points)]
        seconds = accumulate((STEP * idle / 100 if idle == idle else 0 for _, idle in points), initial=0)
        counter = [point for point, (_, idle) in zip(zip(stamps, seconds), [(0, 0), *points]) if idle == idle]
        for cpu in range(32):
            labels = {"cpu": str(cpu), "instance": f"{host}:9100", "mode": "idle"}
            yield {"__name__": "node_cpu_seconds_total", **labels}, counter
    gpus = columns("gpus")
    for label, points in gpus.items():
        host, gpu, metric = label.split()[0], label.split()[1][3], label.split("_", 1)[1]
        if metric == "mem_total":
            used = gpus[f"{host} gpu{gpu}_fb_memory"]
            points = [(stamp, size - taken) for (stamp, size), (_, taken) in zip(points, used)]
        name = {"util": "GPU_UTIL", "fb_memory": "FB_USED", "mem_total": "FB_FREE"}[metric]
        yield {"Hostname": host, "__name__": f"DCGM_FI_DEV_{name}", "gpu": gpu}, points


def scraped():
    return [(labels, [point for point in points if point[1] == point[1]]) for labels, points in series()]


def as_answer():
    result = [{"metric": labels, "values": [[stamp, str(value)] for stamp, value in points]}
              for labels, points in scraped()]
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}}, indent=1)


def as_dump():
    return "".join("{" + ", ".join(f'{name}="{text}"' for name, text in labels.items()) + f"}} {value} {stamp}000\n"
                   for labels, points in scraped() for stamp, value in points)


def judged(metrics):
    """With figures to four digits."""
    def rounded(cell):
        return f"{float(cell):.4g}" if cell.replace(".", "", 1).isdigit() else cell

    read = "--read", sample.SAMPLE_DATA / "sacct", "--read", metrics, "--format", "csv"
    jobs = sample.effarchive("jobs", *read, "--since", "2025-11-20", "--columns", "all")
    return [[rounded(cell) for cell in row]
            for text in (jobs, sample.effarchive("findings", *read)) for row in csv.reader(text.splitlines())]


class PrometheusTest(unittest.TestCase):
    def test_both_forms_agree_with_ganglia(self):
        expected = judged(sample.SAMPLE_DATA / "ganglia")
        self.assertNotEqual(expected, judged(sample.SAMPLE_DATA / "sacct"))
        for form in as_answer, as_dump:
            with self.subTest(form.__name__):
                (sample.FOLDER / "metrics").write_text(form())
                for row, expected_row in zip(judged("metrics"), expected, strict=True):
                    self.assertEqual(row, expected_row)
