import unittest

import gateway


class Gateway(unittest.TestCase):
    def test_ping(self):
        self.assertEqual(gateway.to_wire("Ping", {"sequence": 9}), b"\x09")

    def test_round_trip(self):
        alarm = {"meter": 41, "cause": "TAMPER", "note": "lid", "repeats": 2}
        self.assertEqual(gateway.from_wire("Alarm", gateway.to_wire("Alarm", alarm)), alarm)
