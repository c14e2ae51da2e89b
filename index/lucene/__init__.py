"""The JVM and Lucene. No Java object leaves this folder."""
