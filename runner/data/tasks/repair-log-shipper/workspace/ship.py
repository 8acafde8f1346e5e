import sys

from shipper import records, state, tail


def main(log, state_path, out_path):
    position = state.load(state_path)
    lines, position = tail.read_new(log, position)
    count = 0
    with open(out_path, "a", encoding="utf-8") as out:
        for line in lines:
            record = records.parse(line)
            if record:
                out.write(records.render(record))
                count += 1
    state.save(state_path, position)
    print(f"shipped {count}")


if __name__ == "__main__":
    main(*sys.argv[1:])
