"""The closed loop, streaming synthesis and the public class."""
