package dev.sqlwarehouse.template;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.Map;

/** What every template of a run can read. */
public record Globals(Dialect dialect, String target, String schema, Mapping vars, Map<String, String> environment) {}
