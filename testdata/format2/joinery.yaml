# The knowledge file beside a store of format 2. Every later version must read it as it is.
version: 1
sources: [data]
model: qwen2.5-coder:7b
include: ["*"]
exclude: [scratch_*]
hidden: [customers.signed_up]
context: A shop that sells coffee and tea to businesses.
calendar:
  week_start: sunday
  fiscal_year_start: april
tables:
  orders:
    description: One purchase.
    synonyms: [sales]
    columns:
      shipping_fee:
        description: Charged once for an order.
        synonyms: [postage]
terms:
  - name: revenue
    synonyms: [takings]
    meaning: What the items sold for.
    table: order_items
    sql: sum(quantity * unit_price)
  - name: revenue per order
    sql: revenue / count(orders)
    origin: imported
removed_metrics: [average shipping fee]
relationships:
  confirmed:
    - {table: orders, columns: [customer_id], ref_table: customers, ref_columns: [customer_id]}
  rejected:
    - {table: carts, columns: [customer_id], ref_table: customers, ref_columns: [customer_id]}
verified:
  - question: How many kinds of goods are there?
    sql: SELECT count(*) FROM categories
