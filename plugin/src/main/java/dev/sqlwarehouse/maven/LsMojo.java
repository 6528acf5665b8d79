package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;
import org.jspecify.annotations.Nullable;
import org.apache.maven.plugins.annotations.Parameter;

/** Lists the selected nodes. */
@Mojo(name = "ls", threadSafe = true)
public final class LsMojo extends WarehouseMojo {
/** One of table, csv and json. */ @Parameter @Nullable String format;

/** A file to write to. */ @Parameter @Nullable String output;

public LsMojo() { super(Goal.LS); } }
