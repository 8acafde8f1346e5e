import unittest

import alerts
import cache
import jobs


class Durations(unittest.TestCase):
    def test_ttl(self):
        self.assertEqual(cache.ttl({}), 300)

    def test_timeout(self):
        self.assertEqual(jobs.timeout({"name": "backup", "timeout": "2h"}), 7200)

    def test_silence(self):
        self.assertEqual(alerts.silence("1h30m"), 5400)
