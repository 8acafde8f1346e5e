import unittest
from unittest import mock

import gateway
import throttle


class Limits(unittest.TestCase):
    def test_burst(self):
        self.assertEqual([gateway.handle("a")[0] for _ in range(4)], [200, 200, 200, 429])

    def test_window(self):
        with mock.patch("time.monotonic", return_value=100):
            self.assertEqual([throttle.allow("b") for _ in range(4)], [True, True, True, False])
        with mock.patch("time.monotonic", return_value=110):
            self.assertTrue(throttle.allow("b"))
