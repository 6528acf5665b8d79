<#-- The day in warehouse.timeZone on which an instant falls. A plain cast would give the day in UTC on Trino. -->
<#function business_day instant>
  <#return "cast(" + sql.date_trunc("day", instant) + " as date)">
</#function>

<#-- The instant that a timestamp without a zone stands for, when it is in UTC as a snapshot's times are. -->
<#function from_utc timestamp>
  <#return (target.engine == "trino")?then("with_timezone(${timestamp}, 'UTC')", "(${timestamp} at time zone 'UTC')")>
</#function>
