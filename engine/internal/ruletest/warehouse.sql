-- What the shop is too tidy to have.
CREATE TABLE depots AS FROM (VALUES (11, 'Northgate', 'Austria'), (12, 'Quayside', 'France'), (13, 'Old Mill', 'Germany'),
    (14, 'Old Mill', 'France')) t(depot_id, name, country);

CREATE TABLE shipments AS
SELECT 70000 + n AS shipment_id, CASE WHEN n % 40 = 0 THEN 9999 ELSE 5001 + n * 7 % 200 END AS order_id,
       11 + n % 4 AS origin_depot_id, CASE WHEN n % 9 > 0 THEN 11 + n % 3 END AS destination_depot_id,
       (n * 37 % 140)::VARCHAR AS weight, strftime(DATE '2024-01-13' + n::INT, '%d/%m/%Y') AS sent, 1704067200 + n * 86400 AS scanned_at,
       'SKU-' || (1041 + n % 60 * 2) AS sku, n % 7 + 1.5 AS "handling cost", n % 5 AS "order", n % 11 AS "Tax (EUR)",
       ['Road', 'road ', 'Air'][n % 3 + 1] AS mode
FROM range(400) r(n);

-- A price list that lacks a third of the articles, and has one of them twice.
CREATE TABLE tariffs AS
SELECT 'SKU-' || (1041 + n % 40 * 2) AS article, ['low', 'high'][n // 40 + 1] AS band, 2 + n % 3 AS duty FROM range(41) r(n);

-- Each member has two versions.
CREATE TABLE member_history AS
SELECT 1 + n AS version_id, 301 + n // 2 AS member_id, ['basic', 'gold'][n % 2 + 1] AS tier,
       [DATE '2023-01-01', DATE '2024-06-01'][n % 2 + 1] AS valid_from, [DATE '2024-05-31', DATE '9999-12-31'][n % 2 + 1] AS valid_to
FROM range(40) r(n);

CREATE TABLE visits AS
SELECT 8001 + n AS visit_id, 301 + n % 20 AS member_id, DATE '2024-01-05' + (n * 3)::INT AS visited_on, 5 + n % 9 AS paid FROM range(100) r(n);

CREATE TABLE posts AS FROM (VALUES (1, 10, ['a', 'b']), (2, 5, ['a']), (3, 7, ['b', 'c', 'd'])) t(post_id, views, tags);

-- A flat export, with each invoice's postage on every one of its lines.
CREATE TABLE invoice_export AS
SELECT 'INV-' || (100 + n // 3) AS invoice_number, DATE '2024-01-01' + (n // 3)::INT AS invoice_date,
       ['North', 'South', 'East'][n // 3 % 3 + 1] AS area, (4 + n // 3 * 7 % 9)::DECIMAL(8, 2) AS postage,
       'Item ' || n % 17 AS item, (10 + n * 13 % 50)::DECIMAL(8, 2) AS line_amount
FROM range(240) r(n);

CREATE TABLE account_balances AS
SELECT 'ACC-' || (10 + n % 12) AS account, last_day(DATE '2024-01-01' + to_months((n // 12)::INT)) AS snapshot_date,
       (1000 + n % 12 * 310 + n // 12 * 7)::DECIMAL(10, 2) AS balance
FROM range(144) r(n);

CREATE TABLE line_notes AS
SELECT 400 + row_number() OVER (ORDER BY order_id, product_id) AS note_id, order_id, product_id, quantity * 2 AS minutes
FROM order_items WHERE order_id % 3 = 0;

CREATE TABLE stock_north AS SELECT 'bolt ' || n AS part, n AS qty FROM range(5) r(n);
CREATE TABLE stock_south AS SELECT 'bolt ' || n AS part, n + 1 AS qty, true AS counted FROM range(5) r(n);

CREATE TABLE refunds AS SELECT 600 + n AS refund_id, ['USD', 'JPY'][n % 2 + 1] AS currency, (5 + n * 3)::DECIMAL(8, 2) AS amount FROM range(20) r(n);
