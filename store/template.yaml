# What you know about your data. joinery reads this file at every question, and a refresh never changes it.
# Paths are relative to this file. Remove the # from what you need, or let `joinery learn` write it.
version: 1

sources: []

# model: qwen2.5-coder:7b

# Tables to use or leave out, by name or pattern.
# include: [orders, "sales_*"]
# exclude: ["*_backup"]

# Columns and nested fields that are never sampled, shown to the model or queryable.
# hidden: [customers.email, users.profile.phone, "*.password"]

# How to read files whose contents leave it open.
# files:
#   - {match: "visits.csv", dates: dmy}
#   - {match: "orders_*.csv", latest: [order_id]}

# Told to the model with every question.
# context: Amounts are in euros. Cancelled orders are not sales.

# calendar:
#   week_start: monday
#   fiscal_year_start: january
#   time_zone: Europe/Berlin

# tables:
#   orders:
#     description: One row per checkout.
#     synonyms: [purchases]
#     date: ordered_at
#     columns:
#       shipping_fee:
#         description: Charged once an order.
#         synonyms: [postage]

# Named conditions and metrics.
# terms:
#   - name: active customer
#     table: customers
#     sql: is_active AND country <> 'Test'
#   - name: revenue
#     table: order_items
#     sql: sum(quantity * unit_price)
#   - name: average order value
#     sql: revenue / count(orders)

# Proposed metrics that you do not want. `joinery metrics` lists them.
# removed_metrics: [profit margin]

# relationships:
#   confirmed:
#     - {table: orders, columns: [buyer], ref_table: customers, ref_columns: [customer_id]}
#   rejected:
#     - {table: orders, columns: [batch], ref_table: products, ref_columns: [product_id]}

# Questions that run with no model, and that `joinery eval` uses as a regression suite.
# verified:
#   - question: How many orders were delivered?
#     sql: SELECT count(*) FROM orders WHERE status = 'delivered'
