import unittest
import tempfile
from pathlib import Path

import stages
from exporter import export


class Export(unittest.TestCase):
    def test_batches(self):
        self.assertEqual(list(stages.batches([1, 2, 3], 2)), [[1, 2], [3]])

    def test_export(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "out.csv")
            export(["a,1,10", "a,2,", "a,3,16"], path)
            self.assertEqual(path.read_text(), "# rows=2\na,2,6*\na,3,0\n# subtotal=6\n")
