version=$(cat VERSION 2>/dev/null || echo dev)
echo "${PRODUCT:-app} $version ${CHANNEL:-stable} $(wc -c < out/catalog.json)"
