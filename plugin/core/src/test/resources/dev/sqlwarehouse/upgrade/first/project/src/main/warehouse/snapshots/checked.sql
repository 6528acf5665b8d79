<@config unique_key="id" strategy="check" check_cols=["total"] hard_deletes="new_record"/>
select * from ${ref('orders')}
