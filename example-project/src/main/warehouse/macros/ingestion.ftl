<#-- The pipes fill the event tables, unless `event_schema` names tables that something else fills. -->
<#function events_are_piped>
  <#return var('event_schema', '') == ''>
</#function>

<#function kafka_is_on>
  <#return events_are_piped() && var('kafka_servers') != ''>
</#function>

<#-- What a pipe added shows in its load ids. Of another writer nothing is known, so its rows are compared. -->
<#function event_tracking>
  <#return events_are_piped()?then('append_only', 'compare')>
</#function>
