*** ${product} ***
