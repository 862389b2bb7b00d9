-- Small enough to check by eye. Two customers are called Ann, one order has no customer, and February 2024 has no orders.
CREATE TABLE employees (employee_id INTEGER, first_name VARCHAR, last_name VARCHAR, manager_id INTEGER, salary INTEGER);
INSERT INTO employees VALUES (1, 'Ida', 'Berg', NULL, 90), (2, 'Jon', 'Cole', 1, 50), (3, 'Kim', 'Dahl', 1, 60), (4, 'Lea', 'Eng', 2, 40);
CREATE TABLE cities (city_id INTEGER, name VARCHAR);
INSERT INTO cities VALUES (1, 'Lyon'), (2, 'Bonn');
CREATE TABLE customers (customer_id INTEGER, name VARCHAR, country VARCHAR, active INTEGER);
INSERT INTO customers VALUES (1, 'Ann', 'France', 1), (2, 'Bob', 'Germany', 1), (3, 'Ann', 'Germany', 0), (4, 'Cy', 'Spain', 1);
CREATE TABLE categories (category_id INTEGER, name VARCHAR);
INSERT INTO categories VALUES (1, 'Tea'), (2, 'Pots'), (3, 'Books');
CREATE TABLE products (product_id INTEGER, name VARCHAR, category_id INTEGER, unit_price INTEGER, country VARCHAR);
INSERT INTO products VALUES (1, 'Green', 1, 11, 'China'), (2, 'Black', 1, 21, 'India'), (3, 'Clay', 2, 51, 'China'), (4, 'Atlas', 3, 9, 'Spain');
CREATE TABLE orders (order_id INTEGER, customer_id INTEGER, employee_id INTEGER, ordered_at TIMESTAMP, shipped_on DATE, status VARCHAR,
  shipping_fee INTEGER, billing_city_id INTEGER, shipping_city_id INTEGER);
INSERT INTO orders VALUES
  (1, 1, 2, '2023-01-02 09:00:00', '2023-01-04', 'paid', 5, 1, 1), (2, 2, 2, '2023-03-31 18:00:00', '2023-04-02', 'paid', 5, 2, 1),
  (3, 1, 3, '2023-12-10 10:00:00', '2023-12-11', 'paid', 7, 1, 2), (4, 1, 3, '2024-01-07 11:00:00', '2024-01-10', 'paid', 9, 1, 1),
  (5, 3, 4, '2024-03-03 12:00:00', NULL, 'cancelled', 4, 2, 2), (6, NULL, 4, '2024-03-31 23:00:00', '2024-04-01', 'paid', 10, 2, 2),
  (7, 1, 2, '2024-04-05 08:00:00', '2024-04-06', 'paid', 1, 1, 1);
CREATE TABLE order_items (order_id INTEGER, product_id INTEGER, quantity INTEGER, unit_price INTEGER);
INSERT INTO order_items VALUES (1, 1, 2, 10), (1, 2, 1, 20), (2, 3, 1, 50), (3, 1, 5, 10), (4, 1, 1, 10), (4, 2, 2, 20), (4, 3, 1, 50),
  (5, 2, 1, 20), (6, 3, 2, 50), (7, 1, 3, 10);
CREATE TABLE payments (payment_id INTEGER, order_id INTEGER, paid_on DATE, amount INTEGER);
INSERT INTO payments VALUES (1, 1, '2023-01-02', 45), (2, 3, '2024-01-05', 57), (3, 4, '2024-01-20', 50), (4, 4, '2024-02-20', 59);
CREATE TABLE carts (cart_id INTEGER, customer_id INTEGER);
INSERT INTO carts VALUES (1, 1), (2, 1), (3, 4);
CREATE TABLE reviews (customer_id INTEGER, product_id INTEGER, stars INTEGER);
INSERT INTO reviews VALUES (1, 1, 5), (1, 1, 5), (2, 4, 3);
CREATE TABLE returns (return_id INTEGER, order_id INTEGER, product_id INTEGER, reason VARCHAR, returned_on DATE);
INSERT INTO returns VALUES (1, 4, 3, 'broken', '2024-01-20');

-- A flat export, whose shipping is on the first line of each order only.
CREATE TABLE sheet (ticket VARCHAR, sold VARCHAR, buyer_id INTEGER, buyer_name VARCHAR, postage INTEGER, region VARCHAR, article VARCHAR, takings INTEGER);
INSERT INTO sheet VALUES ('A', '31/01/2024', 1, 'Eve', 5, 'north', 'pen', 10), ('A', '31/01/2024', 1, 'Eve', 5, NULL, 'ink', 20),
  ('A', '31/01/2024', 1, 'Eve', 5, NULL, 'ink', 1), ('B', '01/02/2024', 2, 'Eve', 5, 'south', 'pen', 30), ('C', '02/02/2024', 1, 'Eve', 2, 'south', 'ink', 40);

-- Snapshots, dated through a calendar table.
CREATE TABLE calendar (day_key INTEGER, day_date DATE, season VARCHAR);
INSERT INTO calendar VALUES (1, '2024-01-15', 'winter'), (2, '2024-01-31', 'winter'), (3, '2024-02-29', 'winter'), (4, '2024-04-30', 'spring');
CREATE TABLE stock (day_key INTEGER, depot VARCHAR, on_hand INTEGER);
INSERT INTO stock VALUES (1, 'east', 10), (1, 'west', 3), (2, 'east', 7), (2, 'west', 4), (3, 'east', 6), (3, 'west', 1), (4, 'east', 9);

-- Versions of accounts, and charges dated in two other ways.
CREATE TABLE accounts (account_no INTEGER, tier VARCHAR, valid_from DATE, valid_to DATE);
INSERT INTO accounts VALUES (1, 'basic', '2024-01-01', '2024-02-01'), (1, 'gold', '2024-02-01', NULL), (2, 'basic', '2024-01-01', NULL);
CREATE TABLE charges (charge_id INTEGER, account_no INTEGER, charged INTEGER, logged BIGINT, fee INTEGER);
INSERT INTO charges VALUES (1, 1, 20240131, 1706702400, 10), (2, 1, 20240201, 1706788800, 30), (3, 2, 20240215, 1707998400, 5);
