<@config materialized="dynamic"/>
select user_id, amount > 2 as big from ${ref('spend')}
