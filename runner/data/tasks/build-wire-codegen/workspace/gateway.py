from gen import messages


def to_wire(name, fields):
    return messages.pack(name, fields)


def from_wire(name, data):
    return messages.unpack(name, data)
