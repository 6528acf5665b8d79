<@config materialized="table"/>
select ${literal(target.schema)} as stage
