-- One query a line. Each must give the same rows, in the same order, on every engine.

-- Grains.
SELECT month, revenue, COUNT(orders) WHERE year = 2024 AND customers.country = 'France'
SELECT customers.name, revenue, SUM(orders.shipping_fee), COUNT(carts), AVG(quantity) ORDER BY customers.customer_id
SELECT categories.name, SUM(shipping_fee), COUNT(orders), median(shipping_fee), MIN(ordered_at)
SELECT revenue / COUNT(orders), SUM(quantity) / COUNT(order_items), COUNT(carts) / 0 AS nothing, round(AVG(shipping_fee), 1)
SELECT revenue, COUNT(orders), AVG(shipping_fee) WHERE year = 1999
SELECT customers.country, SUM(visit_log."order"), COUNT(visit_log)
SELECT orders.status, SUM(visit_log."order")

-- Conditions on children, and on totals.
SELECT status, COUNT(orders), filtered(SUM(shipping_fee), categories.name = 'Tea') WHERE quantity > 2
SELECT COUNT(customers) WHERE customers.country = 'France' OR orders.shipping_fee > 8 AND status = 'returned'
SELECT COUNT(orders) WHERE order_items.unit_price < orders.shipping_fee
SELECT customers.name WHERE orders.order_id IS NULL ORDER BY 1
SELECT customers.name, COUNT(orders) WHERE month = '2024-03' HAVING COUNT(orders) = 0
SELECT customers.name HAVING filtered(COUNT(orders), year = 2024) > 0 AND filtered(COUNT(orders), year = 2025) = 0
SELECT COUNT(customers) HAVING COUNT(orders) > 10

-- Periods.
SELECT week, COUNT(orders), previous(COUNT(orders)), change(revenue, year) WHERE month = '2025-01'
SELECT fiscal_year, quarter, revenue, share(revenue, fiscal_year) WHERE quarter IN (1, 4)
SELECT year, revenue, growth(revenue)
SELECT month, growth(revenue), growth(revenue, year), running(revenue), moving_average(revenue, 3), running(COUNT(DISTINCT orders.customer_id))
SELECT date, change(COUNT(orders)), previous(revenue, year), moving_average(AVG(shipping_fee), 7) WHERE date BETWEEN '2025-02-25' AND '2025-03-02'
SELECT customers.country, month, change(revenue), running(COUNT(orders)) WHERE year = 2025 AND status = 'returned'
SELECT categories.name, previous(revenue), growth(revenue) WHERE year = 2024 AND month = 6
SELECT dayname(date), isodow(date), dayofweek(date), COUNT(orders), AVG(date - signed_up) ORDER BY 2
SELECT monthname(date), strftime(date, '%Y-%m') AS label, MAX(hour(ordered_at)), MAX(date_diff('month', signed_up, ordered_at)) ORDER BY 2
SELECT COUNT(orders) WHERE ordered_at < signed_up + INTERVAL 13 MONTH
SELECT "Seen On".month, booked_date.date, logged_at.quarter, COUNT(visit_log) ORDER BY 2
SELECT booked_date.month, change(COUNT(visit_log))

-- Shares and ranks.
SELECT categories.name, share(revenue), share(COUNT(orders)), share(revenue, status = 'returned') AS returned
SELECT categories.name, products.name, revenue QUALIFY rank_in(categories.name, revenue) <= 2
SELECT categories.name, products.name, price QUALIFY rank_in(categories.name, price) = 1 ORDER BY 1, 2

-- Inside ordinary SQL, and around it.
SELECT COUNT(*) AS n FROM (SELECT customers.customer_id HAVING COUNT(orders) > 1) AS loyal
WITH monthly AS (SELECT month, revenue, COUNT(orders)) SELECT MAX(revenue) AS best FROM monthly
SELECT upper(products.name), length(products.name) AS letters WHERE price > (SELECT AVG(products.price)) AND name ILIKE '%e%' ORDER BY product_id
