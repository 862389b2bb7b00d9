-- A small shop. Every value is arithmetic on the row number, so the data is the same everywhere.
CREATE MACRO draw(n, salt, sides) AS (((n * 7919 + salt * 104729) % 10007) * ((n * 31 + salt * 17 + 5) % 1009) // 7 % sides)::INTEGER;

CREATE TABLE categories AS
SELECT n::INTEGER AS category_id, ['Coffee', 'Tea', 'Equipment', 'Snacks'][n] AS name
FROM range(1, 5) AS r(n);

CREATE TABLE products AS
SELECT (100 + n)::INTEGER AS product_id,
       ['Espresso Beans', 'Filter Roast', 'Decaf Blend', 'Cold Brew Pack', 'Green Sencha', 'Earl Grey', 'Rooibos',
        'Masala Chai', 'Hand Grinder', 'Pour-over Kettle', 'French Press', 'Milk Frother', 'Almond Biscotti',
        'Dark Chocolate', 'Oat Cookies', 'Crème Brûlée Wafers'][n] AS name,
       ((n - 1) // 4 + 1)::INTEGER AS category_id,
       ([14, 9, 38, 4][(n - 1) // 4 + 1] + draw(n, 1, 12) * 0.5)::DECIMAL(10, 2) AS price
FROM range(1, 17) AS r(n);

CREATE TABLE customers AS
SELECT n::INTEGER AS customer_id,
       ['Amber', 'Birch', 'Cedar', 'Dune', 'Ember', 'Fjord', 'Grove', 'Harbour', 'Iris', 'Juniper'][(n - 1) % 10 + 1]
         || ' ' || ['Bakery', 'Books', 'Diner', 'Hotel', 'Studio', 'Works'][(n - 1) // 10 + 1] AS name,
       ['United Kingdom', 'Germany', 'United States', 'France', 'Austria', 'United Kingdom'][draw(n, 2, 6) + 1] AS country,
       draw(n, 3, 4) > 0 AS is_active,
       DATE '2023-01-01' + draw(n, 4, 360) AS signed_up
FROM range(1, 61) AS r(n);

CREATE TABLE orders AS
SELECT (5000 + n)::INTEGER AS order_id,
       (draw(n, 5, 57) + 1)::INTEGER AS customer_id,
       TIMESTAMP '2024-01-01' + to_minutes(n * 1090 + draw(n, 6, 600)) AS ordered_at,
       ['delivered', 'delivered', 'delivered', 'shipped', 'cancelled', 'returned', 'delivered'][draw(n, 7, 7) + 1] AS status,
       (3 + draw(n, 8, 5) * 1.5)::DECIMAL(10, 2) AS shipping_fee
FROM range(1, 601) AS r(n);

CREATE TABLE order_items AS
SELECT order_id, product_id, (draw(order_id + line, 11, 5) + 1)::INTEGER AS quantity, price AS unit_price
FROM orders, range(3) AS r(line), products
WHERE line <= draw(order_id, 9, 3) AND product_id = 101 + (draw(order_id, 10, 16) + line * 5) % 16
ORDER BY order_id, product_id;

CREATE TABLE carts AS
SELECT (900 + n)::INTEGER AS cart_id,
       (draw(n, 12, 60) + 1)::INTEGER AS customer_id,
       list({'product': name, 'quantity': draw(n + line, 14, 3) + 1} ORDER BY line) AS items
FROM range(1, 81) AS c(n), range(3) AS r(line), products
WHERE line <= draw(n, 15, 3) AND product_id = 101 + (draw(n, 13, 16) + line * 3) % 16
GROUP BY n
ORDER BY n;
