package dev.sqlwarehouse.template;

import dev.sqlwarehouse.engine.Dialect;

import java.util.Map;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.diagnostic.Secrets;

/** What every template of a run can read. */
public record Globals(
        Dialect dialect, String schema, Mapping vars, Map<String, String> environment) {}
