-- Each case is a short query on TPC-H, then careful SQL for the same rows. A case of several grains then has SQL that
-- joins everything and sums each key's value once. Cases are set apart by an empty line, and queries by a semicolon.

SELECT revenue WHERE l_shipmode = 'AIR';
SELECT sum(l_extendedprice * (1 - l_discount)) FROM lineitem WHERE l_shipmode = 'AIR'

SELECT l_returnflag, l_linestatus, SUM(l_quantity), revenue, AVG(l_discount), COUNT(lineitem);
SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice * (1 - l_discount)), avg(l_discount), count(*)
FROM lineitem GROUP BY ALL ORDER BY 3 DESC

SELECT month, revenue WHERE year = 1996;
SELECT date_trunc('month', o_orderdate)::DATE, sum(l_extendedprice * (1 - l_discount))
FROM lineitem JOIN orders ON o_orderkey = l_orderkey
WHERE o_orderdate >= '1996-01-01' AND o_orderdate < '1997-01-01' GROUP BY ALL ORDER BY 1

SELECT c_mktsegment, revenue;
SELECT c_mktsegment, sum(l_extendedprice * (1 - l_discount))
FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey GROUP BY ALL ORDER BY 2 DESC

SELECT customer.nation.n_name, revenue WHERE year = 1994 AND customer.region.r_name = 'ASIA';
SELECT n_name, sum(l_extendedprice * (1 - l_discount))
FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey
JOIN nation ON n_nationkey = c_nationkey JOIN region ON r_regionkey = n_regionkey
WHERE r_name = 'ASIA' AND o_orderdate >= '1994-01-01' AND o_orderdate < '1995-01-01' GROUP BY ALL ORDER BY 2 DESC

SELECT c_name, revenue WHERE l_returnflag = 'R' AND quarter = '1993-Q4' ORDER BY revenue DESC LIMIT 20;
SELECT c_name, sum(l_extendedprice * (1 - l_discount))
FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey
WHERE l_returnflag = 'R' AND o_orderdate >= '1993-10-01' AND o_orderdate < '1994-01-01' GROUP BY c_custkey, c_name ORDER BY 2 DESC LIMIT 20

SELECT p_brand, share(revenue);
SELECT p_brand, 100 * sum(l_extendedprice * (1 - l_discount)) / sum(sum(l_extendedprice * (1 - l_discount))) OVER ()
FROM lineitem JOIN part ON p_partkey = l_partkey GROUP BY p_brand ORDER BY 2 DESC

SELECT share(revenue, p_type LIKE 'PROMO%') WHERE l_shipdate.month = '1995-09';
SELECT 100 * sum(l_extendedprice * (1 - l_discount)) FILTER (p_type LIKE 'PROMO%') / sum(l_extendedprice * (1 - l_discount))
FROM lineitem JOIN part ON p_partkey = l_partkey WHERE l_shipdate >= '1995-09-01' AND l_shipdate < '1995-10-01'

SELECT month, growth(revenue) WHERE year = 1997;
WITH m AS (
  SELECT date_trunc('month', o_orderdate)::DATE AS month, sum(l_extendedprice * (1 - l_discount)) AS r
  FROM lineitem JOIN orders ON o_orderkey = l_orderkey WHERE o_orderdate >= '1996-12-01' AND o_orderdate < '1998-01-01' GROUP BY ALL)
SELECT * FROM (SELECT month, 100 * (r - lag(r) OVER (ORDER BY month)) / lag(r) OVER (ORDER BY month) FROM m)
WHERE month >= '1997-01-01' ORDER BY 1

SELECT l_shipmode, growth(revenue) WHERE year = 1997;
SELECT l_shipmode, 100 * (sum(l_extendedprice * (1 - l_discount)) FILTER (o_orderdate >= '1997-01-01')
  / sum(l_extendedprice * (1 - l_discount)) FILTER (o_orderdate < '1997-01-01') - 1)
FROM lineitem JOIN orders ON o_orderkey = l_orderkey
WHERE o_orderdate >= '1996-01-01' AND o_orderdate < '1998-01-01' GROUP BY ALL ORDER BY 2 DESC

SELECT month, running(revenue), moving_average(revenue, 3);
WITH m AS (
  SELECT date_trunc('month', o_orderdate)::DATE AS month, sum(l_extendedprice * (1 - l_discount)) AS r
  FROM lineitem JOIN orders ON o_orderkey = l_orderkey GROUP BY ALL)
SELECT month, sum(r) OVER (ORDER BY month), avg(r) OVER (ORDER BY month ROWS 2 PRECEDING) FROM m ORDER BY 1

SELECT p_mfgr, p_type, revenue QUALIFY rank_in(p_mfgr, revenue) <= 3;
SELECT p_mfgr, p_type, sum(l_extendedprice * (1 - l_discount)) AS r FROM lineitem JOIN part ON p_partkey = l_partkey
GROUP BY p_mfgr, p_type QUALIFY rank() OVER (PARTITION BY p_mfgr ORDER BY r DESC) <= 3 ORDER BY 1, 3 DESC

SELECT o_orderpriority, COUNT(orders) WHERE quarter = '1993-Q3' AND l_commitdate < l_receiptdate;
SELECT o_orderpriority, count(*) FROM orders WHERE o_orderdate >= '1993-07-01' AND o_orderdate < '1993-10-01'
  AND EXISTS (SELECT 1 FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate) GROUP BY ALL ORDER BY 2 DESC

SELECT COUNT(orders) HAVING SUM(l_quantity) > 300;
SELECT count(*) FROM (SELECT l_orderkey FROM lineitem GROUP BY ALL HAVING sum(l_quantity) > 300)

SELECT COUNT(customer) WHERE year = 1997 HAVING COUNT(orders) = 0;
SELECT count(*) FROM customer
WHERE NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey AND o_orderdate >= '1997-01-01' AND o_orderdate < '1998-01-01')

SELECT o_orderpriority, revenue, SUM(o_totalprice), COUNT(orders);
SELECT * FROM (
  SELECT o_orderpriority, sum(l_extendedprice * (1 - l_discount)) FROM lineitem JOIN orders ON o_orderkey = l_orderkey GROUP BY ALL
) JOIN (SELECT o_orderpriority, sum(o_totalprice), count(*) FROM orders GROUP BY ALL) USING (o_orderpriority) ORDER BY 2 DESC;
SELECT o_orderpriority, sum(l_extendedprice * (1 - l_discount)), once(o_orderkey, o_totalprice), count(DISTINCT o_orderkey)
FROM orders LEFT JOIN lineitem ON o_orderkey = l_orderkey GROUP BY 1

SELECT c_mktsegment, revenue, SUM(o_totalprice), SUM(c_acctbal);
SELECT * FROM (
  SELECT c_mktsegment, sum(l_extendedprice * (1 - l_discount))
  FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey GROUP BY ALL
) JOIN (SELECT c_mktsegment, sum(o_totalprice) FROM orders JOIN customer ON c_custkey = o_custkey GROUP BY ALL) USING (c_mktsegment)
JOIN (SELECT c_mktsegment, sum(c_acctbal) FROM customer GROUP BY ALL) USING (c_mktsegment) ORDER BY 2 DESC;
SELECT c_mktsegment, sum(l_extendedprice * (1 - l_discount)), once(o_orderkey, o_totalprice), once(c_custkey, c_acctbal)
FROM customer LEFT JOIN orders ON c_custkey = o_custkey LEFT JOIN lineitem ON o_orderkey = l_orderkey GROUP BY 1

SELECT year, SUM(l_quantity), SUM(o_totalprice);
SELECT * FROM (
  SELECT year(o_orderdate) AS y, sum(l_quantity) FROM lineitem JOIN orders ON o_orderkey = l_orderkey GROUP BY ALL
) JOIN (SELECT year(o_orderdate) AS y, sum(o_totalprice) FROM orders GROUP BY ALL) USING (y) ORDER BY 1;
SELECT year(o_orderdate), sum(l_quantity), once(o_orderkey, o_totalprice)
FROM orders LEFT JOIN lineitem ON o_orderkey = l_orderkey GROUP BY 1

SELECT p_mfgr, SUM(l_quantity), SUM(ps_availqty), SUM(p_retailprice);
SELECT * FROM (SELECT p_mfgr, sum(l_quantity) FROM lineitem JOIN part ON p_partkey = l_partkey GROUP BY ALL)
JOIN (SELECT p_mfgr, sum(ps_availqty) FROM partsupp JOIN part ON p_partkey = ps_partkey GROUP BY ALL) USING (p_mfgr)
JOIN (SELECT p_mfgr, sum(p_retailprice) FROM part GROUP BY ALL) USING (p_mfgr) ORDER BY 2 DESC;
SELECT p_mfgr, sum(l_quantity), once(ps_partkey * 100000 + ps_suppkey, ps_availqty), once(p_partkey, p_retailprice)
FROM part LEFT JOIN partsupp ON p_partkey = ps_partkey LEFT JOIN lineitem ON l_partkey = ps_partkey AND l_suppkey = ps_suppkey GROUP BY 1

SELECT l_shipmode, revenue, SUM(o_totalprice);
SELECT l_shipmode, sum(r), sum(o_totalprice)
FROM (SELECT l_orderkey, l_shipmode, sum(l_extendedprice * (1 - l_discount)) AS r FROM lineitem GROUP BY ALL)
JOIN orders ON o_orderkey = l_orderkey GROUP BY ALL ORDER BY 2 DESC;
SELECT l_shipmode, sum(l_extendedprice * (1 - l_discount)), once(o_orderkey, o_totalprice)
FROM orders JOIN lineitem ON o_orderkey = l_orderkey GROUP BY 1
