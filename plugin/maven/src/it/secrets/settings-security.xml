<settingsSecurity>
  <master>{qKzuBZ8BU9kHO8SbLlAU4PLMe1mx8lR+H23RVxEVa3k=}</master>
</settingsSecurity>
