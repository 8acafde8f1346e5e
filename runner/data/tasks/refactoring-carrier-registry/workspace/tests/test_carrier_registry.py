import unittest

import checkout
import shipping


class Carriers(unittest.TestCase):
    def test_fee(self):
        self.assertEqual(shipping.fee("swift", 1500), 2400)

    def test_cheapest(self):
        self.assertEqual(checkout.cheapest(20000), "cargo")
