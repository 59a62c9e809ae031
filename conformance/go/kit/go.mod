// The kit requires nothing: it is compiled against whichever Kubernetes the driver's module pins.
module vcspec/kit

go 1.25.0
