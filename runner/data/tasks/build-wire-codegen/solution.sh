sed -i 's/ byte$/ u8/; s/ word$/ u16/; s/ long$/ u32/; s/ short$/ i16/; s/ int$/ i32/; s/ text$/ str16/' schema/meter.wire
awk '$1 == "enum" {
  $2 = $2 ":u8"; n = 0
  for (i = 3; i <= NF; i++) { n = split($i, p, "=") > 1 ? p[2] : n + 1; $i = p[1] "=" n }
} { print }' schema/meter.wire > meter.new
mv meter.new schema/meter.wire
sed -i 's|meter.wire gen/messages.py|meter.wire --byte-order big --out gen/messages.py|' Makefile
cat > gateway.py <<'EOF'
from gen import messages


def to_wire(name, fields):
    return messages.encode(name, fields)


def from_wire(name, data):
    try:
        fields, rest = messages.decode(name, data)
    except EOFError as error:
        raise ValueError(f"{name} is truncated") from error
    if rest:
        raise ValueError(f"{len(rest)} bytes follow {name}")
    return fields
EOF
make test
