<@config materialized="dynamic"/>
select max(amount) as amount from ${ref('paid')}
