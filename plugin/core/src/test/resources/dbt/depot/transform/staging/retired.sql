{{ config(enabled=var('with_retired', false)) }}
select * from {{ ref('long_gone') }}
