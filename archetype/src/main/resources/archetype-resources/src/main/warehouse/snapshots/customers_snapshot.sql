<@config unique_key="customer_id" strategy="check" check_cols=["plan", "country"] hard_deletes="invalidate"/>
select * from ${ref('stg_customers')}
