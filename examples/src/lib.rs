//! Small games that show each way of using netinput.
