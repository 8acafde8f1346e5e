CREATE TABLE customers_new(id INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO customers_new SELECT * FROM customers;
DROP TABLE customers;
ALTER TABLE customers_new RENAME TO customers
-- Names are required from here on.
