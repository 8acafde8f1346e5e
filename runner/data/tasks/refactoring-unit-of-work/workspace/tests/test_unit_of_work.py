import unittest

import orders
import stock
from vendor.store import Store


class Orders(unittest.TestCase):
    def test_reserve(self):
        sent = []
        self.assertEqual(stock.reserve(Store({"stock:pen": 4}), "pen", 2, sent.append), 2)
        self.assertEqual(sent, ["low pen 2"])

    def test_batch(self):
        db = Store({"stock:pen": 9})
        self.assertEqual(orders.place_many(db, [[("pen", 1)], [("ink", 1)]], [].append), [1, None])
        self.assertEqual(db.get("stock:pen"), 8)
