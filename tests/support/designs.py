from runner.records import Cell, Design, Rollup

# 1,346 items in 52 subjects, from 12 to 55 each, as in C-Eval's val split.
UNEVEN = [12] * 2 + [19] * 20 + [22] * 12 + [29] * 8 + [37] * 4 + [46] * 2 + [48] * 2 + [55] * 2


def stratified(sizes):
    """A macro average over groups of these sizes, and its items."""
    cells = {
        str(g): Cell(items=[f"{g}/{n}" for n in range(size)], stratum=str(g)) for g, size in enumerate(sizes)
    }
    design = Design(
        cells=cells, rollups={"score": Rollup(weights=dict.fromkeys(cells, 1))}, headlines=["score"]
    )
    return design, [item for cell in cells.values() for item in cell.items]
