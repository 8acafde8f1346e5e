${product} ${version} (${edition})
@include logo.inc
