-- A coffee wholesaler, from 2023 to 2025. Trade grows, peaks before Christmas and slackens in summer.
-- In May 2025 the web shop takes almost no orders from Germany, which is the dip to find.
-- Every value comes from a hash of the row number, so the data is the same everywhere.
CREATE MACRO draw(n, topic, sides) AS (('0x' || md5(topic || n)[:7])::INTEGER % sides)::INTEGER;

CREATE TABLE categories AS
SELECT n::INTEGER AS category_id, ['Coffee', 'Tea', 'Equipment', 'Snacks'][n] AS name
FROM range(1, 5) AS r(n);

CREATE TABLE products AS
SELECT (100 + n)::INTEGER AS product_id,
       ['Espresso Beans', 'Filter Roast', 'Decaf Blend', 'Cold Brew Pack', 'Green Sencha', 'Earl Grey', 'Rooibos',
        'Masala Chai', 'Hand Grinder', 'Pour-over Kettle', 'French Press', 'Milk Frother', 'Almond Biscotti',
        'Dark Chocolate', 'Oat Cookies', 'Crème Brûlée Wafers'][n] AS name,
       ((n - 1) // 4 + 1)::INTEGER AS category_id,
       ([14, 9, 38, 4][category_id] + draw(n, 'price', 12) * 0.5)::DECIMAL(10, 2) AS price,
       (price * ([50, 38, 66, 44][category_id] + draw(n, 'cost', 9)) * 0.01)::DECIMAL(10, 2) AS unit_cost
FROM range(1, 17) AS r(n);

-- Half of the customers are there from the start, and one more joins every nine days.
CREATE TABLE customers AS
SELECT n::INTEGER AS customer_id,
       ['Amber', 'Birch', 'Cedar', 'Dune', 'Ember', 'Fjord', 'Grove', 'Harbour', 'Iris', 'Juniper', 'Kestrel', 'Linden',
        'Meadow', 'Nettle', 'Orchard', 'Pebble', 'Quarry', 'Rowan', 'Saffron', 'Thistle'][(n - 1) % 20 + 1]
         || ' ' || ['Bakery', 'Books', 'Diner', 'Hotel', 'Studio', 'Works', 'Bistro', 'Canteen', 'Deli', 'Gallery',
                    'Kiosk', 'Lodge'][((n - 1) // 20 + (n - 1) % 20) % 12 + 1] AS name,
       ['United Kingdom', 'Germany', 'United States', 'France', 'Germany', 'Austria', 'United Kingdom', 'Germany',
        'France', 'United States'][draw(n, 'country', 10) + 1] AS country,
       n > 120 OR draw(n, 'active', 4) > 0 AS is_active,
       DATE '2023-01-01' + ((n - 121) * if(n > 120, 9, 3))::INTEGER AS signed_up
FROM range(1, 241) AS r(n);

CREATE TEMP TABLE days AS
SELECT DATE '2023-01-01' + n::INTEGER AS day, n AS day_number,
       (10 + n * 0.008)
         * [0.92, 0.95, 1.0, 1.0, 1.0, 0.97, 0.9, 0.86, 1.0, 1.08, 1.25, 1.35][month(day)]
         * if(isodow(day) > 5, 0.5, 1.2) AS demand
FROM range(1096) AS r(n);

CREATE TEMP TABLE attempts AS
SELECT day_number * 100 + slot AS attempt, day, day_number,
       draw(attempt, 'customer', 120 + day_number // 9) + 1 AS customer_id,
       ['web', 'web', 'web', 'web', 'web', 'web', 'web', 'phone', 'phone', 'sales rep'][draw(attempt, 'channel', 10) + 1] AS channel
FROM days, range(40) AS r(slot)
WHERE slot + draw(day_number, 'rounding', 100) * 0.01 < demand;

CREATE TABLE orders AS
WITH placed AS (
  SELECT attempt, customer_id, channel, day,
         day + to_minutes(420 + draw(attempt, 'minute', 780)) AS ordered_at,
         day + 1 + draw(attempt, 'packing', 4) AS due,
         draw(attempt, 'fate', 100) AS fate
  FROM attempts JOIN customers USING (customer_id)
  WHERE customer_id % 67 <> 0 -- these signed up and never ordered
    AND (is_active OR day_number < 200 + draw(customer_id, 'leaving', 500))
    AND NOT (country = 'Germany' AND channel = 'web' AND day BETWEEN DATE '2025-05-03' AND DATE '2025-05-30')
)
SELECT (5000 + row_number() OVER (ORDER BY ordered_at, attempt))::INTEGER AS order_id, customer_id, ordered_at,
       CASE WHEN fate < 4 THEN 'cancelled'
            WHEN due > DATE '2025-12-31' THEN 'pending'
            WHEN due > DATE '2025-12-27' THEN 'shipped'
            WHEN fate < 6 AND due < DATE '2025-12-10' THEN 'returned'
            ELSE 'delivered' END AS status,
       (3 + draw(attempt, 'fee', 5) * 1.5)::DECIMAL(10, 2) AS shipping_fee,
       channel,
       CASE WHEN status NOT IN ('cancelled', 'pending') THEN due END AS shipped_on
FROM placed
ORDER BY order_id;

-- Prices rise by 4% each year, up to those of the product list. A discount is a fraction of the price, and commonest in November.
CREATE TABLE order_items AS
WITH picks AS (
  SELECT DISTINCT order_id, ordered_at,
         101 + [0, 0, 0, 0, 1, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11, 12, 12, 13, 13, 14, 15]
           [draw(order_id * 10 + line, 'product', 26) + 1] AS product_id
  FROM orders, range(4) AS r(line)
  WHERE line <= draw(order_id, 'lines', 4)
)
SELECT order_id, product_id,
       draw(order_id * 1000 + product_id, 'quantity', if(category_id = 3, 2, 6)) + 1 AS quantity,
       (price * [0.92, 0.96, 1.0][year(ordered_at) - 2022])::DECIMAL(10, 2) AS unit_price,
       if(draw(order_id, 'offer', 100) < if(month(ordered_at) = 11, 60, 18),
          [0.05, 0.1, 0.15, 0.2][draw(order_id, 'discount', 4) + 1], 0)::DECIMAL(4, 2) AS discount
FROM picks JOIN products USING (product_id)
ORDER BY order_id, product_id;

-- Every line of a returned order comes back, and a few of the others. The milk frother is often faulty.
CREATE TABLE returns AS
WITH lines AS (
  SELECT *, order_id * 1000 + product_id AS line, status = 'returned' AS whole, product_id = 112 AS frother,
         shipped_on + 4 + draw(order_id, 'return', 17) AS returned_on
  FROM order_items JOIN orders USING (order_id)
)
SELECT (70000 + row_number() OVER (ORDER BY returned_on, line))::INTEGER AS return_id, order_id, product_id, returned_on,
       if(frother AND NOT whole, 'faulty', ['damaged', 'wrong item', 'not wanted', 'late'][draw(order_id, 'reason', 4) + 1]) AS reason,
       (quantity * unit_price * (1 - discount))::DECIMAL(10, 2) AS refund
FROM lines
WHERE returned_on <= DATE '2025-12-31' AND (whole OR draw(line, 'sent back', 100) < if(frother, 15, 1))
ORDER BY return_id;

CREATE TABLE carts AS
SELECT (900 + n)::INTEGER AS cart_id,
       draw(n, 'shopper', 240) + 1 AS customer_id,
       list({'product': name, 'quantity': draw(n * 10 + line, 'wanted', 3) + 1} ORDER BY line) AS items
FROM range(1, 81) AS c(n), range(3) AS r(line), products
WHERE line <= draw(n, 'cart lines', 3) AND product_id = 101 + (draw(n, 'cart', 16) + line * 3) % 16
GROUP BY n
ORDER BY n;
