import unittest
import io
from unittest.mock import Mock

from client import catalog, files, payments
from client.errors import HttpError


class Retries(unittest.TestCase):
    def test_fetch(self):
        self.assertEqual(catalog.fetch(Mock(side_effect=[HttpError(503), "ok"]), "/a", Mock()), "ok")

    def test_charge(self):
        self.assertEqual(payments.charge(Mock(side_effect=[HttpError(429), "ok"]), 5, Mock(), Mock(), Mock()), "ok")

    def test_upload(self):
        self.assertEqual(files.upload(Mock(side_effect=[TimeoutError(), "ok"]), io.StringIO("x"), Mock()), "ok")
