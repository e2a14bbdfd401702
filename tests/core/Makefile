# Builds the tests of src/core, with no R, in the current folder. tools/platforms.sh sets CXX and the flags.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
vpath %.cpp $(HERE) $(HERE)../../src

SOURCES := $(notdir $(wildcard $(HERE)*.cpp)) $(shell cd $(HERE)../../src && find core -name '*.cpp')
OBJECTS := $(SOURCES:.cpp=.o)

tests.exe: $(OBJECTS)
	$(CXX) $(CXXFLAGS) -pthread $^ $(LDFLAGS) -lz -o $@

%.o: %.cpp
	mkdir -p $(@D)
	$(CXX) -std=c++17 $(CXXFLAGS) -pthread -I$(HERE)../../src $(CPPFLAGS) -c $< -o $@
