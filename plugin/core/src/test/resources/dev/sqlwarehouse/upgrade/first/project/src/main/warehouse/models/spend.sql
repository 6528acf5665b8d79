<@config materialized="dynamic"/>
select user_id, sum(amount) as amount from ${ref('paid')} group by user_id
