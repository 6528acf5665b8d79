<#-- In each group of rows that agree on the columns `per`, the flag is true exactly once. -->
<#macro test_true_once_per model column_name per>
select ${per?join(", ")}, count(*) filter (where ${column_name}) as flagged_rows
from ${model}
group by ${per?join(", ")}
having count(*) filter (where ${column_name}) <> 1
</#macro>
