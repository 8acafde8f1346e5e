#!/bin/bash
set -e
git init -q "${1:?usage: make_demo.sh NEW_FOLDER}"
cd "$1"
git config user.name Demo
git config user.email demo
commit() { git commit -q --allow-empty -m "$1"; }

git checkout -q -b trunk
commit 'feat: add carts'
git tag v1.8.0
commit 'feat(search): add filters'
git tag -a v1.9.0 -m 'Release'
git checkout -q -b fix-carts
commit 'fix: handle empty carts'
git checkout -q trunk
commit 'refactor(api)!: drop the v0 routes'
git merge -q --no-ff fix-carts -m 'Merge branch fix-carts'
git tag v1.10.0
